"""Grade books as the platforms write them. Each takes (ID, name, mark) for every student."""


def canvas(people):
    text = "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (54),Arithmetic 1 (55),"
    text += "Current Score (2026)\n,,,,,,Manual Posting,\n"
    text += "    Points Possible,,,,,5.00,10.00,(read only)\n"
    rows = [f'"{name}, X",{id},007,{id}x,A,4.50,{mark},90.00\n' for id, name, mark in people]
    return (text + "".join(rows)).encode()


def moodle(people, teams=None):
    """Write a German worksheet. `teams` gives each ID's team."""
    text = '\ufeffID,"Vollständiger Name",Status,' + "Gruppe," * bool(teams)
    text += 'Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)","Feedback als Kommentar"\r\n'
    for id, name, mark in people:
        team = f'"{teams[id]}",' if teams else ""
        mark = f'"{mark.replace(".", ",")}"' if "." in mark else mark
        text += f'Teilnehmer/in{id},"{name}",Abgegeben,{team}{mark},"10,00",-,"Ein\n""Satz"""\r\n'
    return text.encode()


def blackboard(people):
    headings = ["Last Name", "First Name", "Username", "Total [Total Pts: up to 10 Score] |70"]
    rows = [[*headings, "Homework [Total Pts: 10 Score] |71"]]
    rows += [[name, "X", id, "", mark] for id, name, mark in people]
    return "".join('"' + '"\t"'.join(row) + '"\r\n' for row in rows).encode("utf-16")
