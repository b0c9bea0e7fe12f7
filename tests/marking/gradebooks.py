"""Grade books as the platforms write them. Each takes (ID, name, mark) for every student."""


def canvas(people):
    text = "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (54),Arithmetic 1 (55),"
    text += "Current Score (2026)\n,,,,,,Manual Posting,\n"
    text += "    Points Possible,,,,,5.00,10.00,(read only)\n"
    rows = [f'"{name}, X",{id},007,{id}x,A,4.50,{mark},90.00\n' for id, name, mark in people]
    return (text + "".join(rows)).encode()


def moodle(people, teams=None, departments=None, locked=()):
    """Write a German worksheet. `teams` and `departments` go by ID."""
    text = '\ufeffID,"Vollständiger Name",' + "Abteilung," * bool(departments)
    text += "Status," + "Gruppe," * bool(teams)
    text += 'Bewertung,Bestwertung,"Bewertung kann geändert werden",'
    text += '"Zuletzt geändert (Bewertung)","Feedback als Kommentar"\r\n'
    for id, name, mark in people:
        department, team = (f'"{each[id]}",' if each else "" for each in (departments, teams))
        mark = f'"{mark.replace(".", ",")}"' if "." in mark else mark
        text += f'Teilnehmer/in{id},"{name}",{department}Abgegeben,{team}{mark},"10,00",'
        text += f'{"Nein" if id in locked else "Ja"},-,"Ein\n""Satz"""\r\n'
    return text.encode()


def blackboard(people):
    headings = ["Last Name", "First Name", "Username", "Total [Total Pts: up to 10 Score] |70"]
    rows = [[*headings, "Arithmetic 1 [Total Pts: 10 Score] |71"]]
    rows += [[name, "X", id, "", mark] for id, name, mark in people]
    return "".join('"' + '"\t"'.join(row) + '"\r\n' for row in rows).encode("utf-16")
