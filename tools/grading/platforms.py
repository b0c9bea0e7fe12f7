"""Read whose a file is from the name that Canvas, Moodle or Blackboard gave it.

The patterns follow the code that writes them: `lib/content_zipper.rb` and
`quiz_submission_zipper.rb` in Canvas, and `mod/assign/classes/downloader.php` in Moodle.
Blackboard's source is closed, so its pattern and receipt follow exports that were published.
"""

import re
from collections.abc import Sequence
from html import escape
from itertools import takewhile
from typing import NamedTuple

from tools.grading.uploads import Upload

CANVAS = re.compile(
    r"(?:(?=(?:LATE_)?anon_)|(?P<name>.*?)_)(?P<late>(?i:late)_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:(?P<order>[1-9]\d*)(?:_(?P<file>.*))?|(?P<typed>text|link)\.html)"
)
CANVAS_QUIZ = re.compile(r"(?P<name>.*?)(?P<id>\d+)_question_\d+_(?P<order>\d+)_(?P<file>.*)")
# A Canvas group such as team_1 has a word like these and a short number, or just a very short one.
GROUP = re.compile(r"(?i).*(?:team|gr[oue]+p+[aeo]?|[eé]quip[eo])_\d{1,3}")
SHORT = 100
# A team's folder has the group's number, and that of the default group has none.
MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<order>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_(?P<file>.*))?"
)
RECEIPT_NAME = re.compile(r"\A[^:\n]+: *(?P<name>.+) \((?P<id>[^()\n]+)\) *$", re.MULTILINE)
RECEIPT_TEXT = re.compile(
    r"^(?:Submission Field|Comments):(.*?)(?=^Comments:|^Files:|\Z)", re.MULTILINE | re.DOTALL
)


class Claim(NamedTuple):
    """A platform's word on a file. `depth` is the number of folders around its export."""

    platform: str
    id: str
    name: str
    depth: int
    is_late: bool = False
    is_paperwork: bool = False
    doubt: str = ""


def _matches(
    pattern: re.Pattern[str], uploads: list[Upload], start: int = 0
) -> dict[Upload, tuple[int, re.Match]]:
    """Find the outermost part of each path, from depth `start` on, that fits the pattern."""
    found: dict[Upload, tuple[int, re.Match]] = {}
    for upload in uploads:
        for depth, part in enumerate(upload.path.parts[start:], start):
            if match := pattern.fullmatch(part):
                found.setdefault(upload, (depth, match))
    return found


def _shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """Count the items with which all the sequences begin."""
    columns = zip(*sequences, strict=False)
    return len(list(takewhile(lambda items: len(set(items)) == 1, columns)))


def _take_name(upload: Upload, match: re.Match[str]) -> None:
    if match.string == upload.path.name:
        upload.given_name = match["file"] or ""


def _text(upload: Upload) -> str:
    return upload.content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _moodle(uploads: list[Upload]) -> dict[Upload, Claim]:
    claims = {}
    for upload, (depth, match) in _matches(MOODLE, uploads).items():
        is_form = match["kind"] == "onlinetext" and upload.path.suffix == ".html"
        if is_form and re.sub(r"<(?!img)[^>]*>|&nbsp;|\s", "", _text(upload)):
            upload.typed = _text(upload)
        is_blank = is_form and not upload.typed
        id = match["id"] or match["name"]
        _take_name(upload, match)
        claims[upload] = Claim("Moodle", id, match["name"], depth, is_paperwork=is_blank)
    return claims


def _blackboard(uploads: list[Upload]) -> dict[Upload, Claim]:
    # A name starts with TITLE_USER, and both may hold underscores. A receipt tells where to cut.
    # Failing that, the title is what all the names start with.
    matches = _matches(BLACKBOARD, uploads)
    titles, people = set(), {}
    for upload, (_, match) in matches.items():
        person = RECEIPT_NAME.search(_text(upload)) if match["receipt"] else None
        if person and match["head"].endswith(f"_{person['id']}"):
            titles.add(match["head"].removesuffix(person["id"]))
            people[person["id"]] = person["name"]
    attempts = sorted(match.group("head", "order") for _, match in matches.values())
    latest = dict(attempts)
    n_shared = _shared_start([head for head, _ in attempts])
    claims = {}
    for upload, (depth, match) in matches.items():
        head = match["head"]
        fitting = [title for title in titles if head.startswith(title)]
        cut = max(map(len, fitting), default=0) or head.rfind("_", 0, n_shared) + 1
        cut = cut or head.rfind("_") + 1
        upload.order = int(match["order"].replace("-", ""))
        upload.is_earlier = match["order"] < latest[head]
        _take_name(upload, match)
        if match["receipt"]:
            texts = [text.strip() for text in RECEIPT_TEXT.findall(_text(upload))]
            typed = [t for t in texts if t and not re.match("There (is|are) no student", t)]
            upload.typed = "".join(f"<pre>{escape(text)}</pre>" for text in typed)
        user, is_blank = head[cut:], bool(match["receipt"]) and not upload.typed
        name = people.get(user, user)
        claims[upload] = Claim("Blackboard", user, name, depth, is_paperwork=is_blank)
    return claims


def _canvas_quiz(uploads: list[Upload]) -> dict[Upload, Claim]:
    matches, claims = _matches(CANVAS_QUIZ, uploads), {}
    if 2 * len(matches) <= sum(upload.may_be_work for upload in uploads):
        return {}  # these are names that students chose, such as hw1_question_2_3_plot.png
    for upload, (depth, match) in matches.items():
        upload.order = int(match["order"])
        _take_name(upload, match)
        claims[upload] = Claim(
            "Canvas", match["id"], match["name"].strip("_") or match["id"], depth
        )
    return claims


def _readings(match: re.Match[str], assignments: Sequence[str] = ()) -> list[re.Match[str]]:
    """Read a Canvas name with its first number as the user's ID, and as the end of a group's name.

    The number with which an assignment's name begins is no attachment's.
    """
    readings, second = [match], CANVAS.fullmatch(match.string, match.start("id"))
    if second and second["name"] == match["id"] and not match["late"]:
        readings.append(second)
    return [
        m for m in readings if not m.string.startswith(tuple(assignments), m.end("id") + len("_"))
    ]


def _owner(match: re.Match[str]) -> tuple[str, str]:
    """Return the name and the ID in one reading of a Canvas name."""
    return match.string[: match.end("name")] if match["name"] else match["id"], match["id"]


def _likelier(readings: list[re.Match], known: set[tuple[str, str]]) -> tuple[re.Match, str]:
    """Choose a reading, given the owners of the plain names. Say so if it is a guess."""
    if settled := [match for match in readings if _owner(match) in known]:
        return settled[0], ""
    person, group = readings
    number, user, attachment = int(person["id"]), int(group["id"]), float(group["order"] or "inf")
    has_short_ids = any(id.isdecimal() and int(id) < SHORT for _, id in known)
    is_too_short = number < SHORT <= user < attachment and not has_short_ids
    if is_too_short or GROUP.fullmatch(_owner(group)[0]):
        return group, ""
    doubt = f"The ID is taken to be {number}, but may be {user}: see {person.string}."
    return person, doubt if number < SHORT else ""


def _canvas(uploads: list[Upload], assignments: list[str]) -> dict[Upload, Claim]:
    # A folder around all the work, such as CS_101_2026, is not one student's.
    sample = [upload for upload in uploads if upload.may_be_work] or uploads
    matches = _matches(CANVAS, uploads, _shared_start([u.path.parent.parts for u in sample]))
    readings = {upload: _readings(match, assignments) for upload, (_, match) in matches.items()}
    known = {_owner(each[0]) for each in readings.values() if len(each) == 1}
    chosen = {upload: _likelier(each, known) for upload, each in readings.items() if each}
    # Anybody might put two numbers in a name. In an export most names have them, and they vary.
    # A short second number may vary as a month does, and so proves nothing.
    fitting = [chosen[upload][0] for upload in sample if upload in chosen]
    numbers = {(m["id"], max(int(m["order"] or 0), SHORT)) for m in fitting}
    if 2 * len(fitting) < len(sample) or len(numbers) == 1 < len({m.string for m in fitting}):
        return {}
    claims = {}
    for upload, (match, doubt) in chosen.items():
        upload.order = int(match["order"] or 0)  # Canvas numbers files as they arrive
        upload.typed = _text(upload) if match["typed"] else ""
        _take_name(upload, match)
        (name, id), depth = _owner(match), matches[upload][0]
        claims[upload] = Claim("Canvas", id, name, depth, bool(match["late"]), doubt=doubt)
    return claims


def claim(uploads: list[Upload], assignments: list[str]) -> dict[Upload, Claim]:
    """Say whose each file from a platform is, and fill in what else its name tells."""
    claims = _moodle(uploads)
    claims |= _blackboard([upload for upload in uploads if upload not in claims])
    claims |= _canvas_quiz([upload for upload in uploads if upload not in claims])
    return claims | _canvas([upload for upload in uploads if upload not in claims], assignments)


def names_file_of(text: str, platform: str, id: str) -> bool:
    """Tell whether `text` is how a platform starts the name of this student's files."""
    if platform == "Blackboard":
        match = BLACKBOARD.fullmatch(text)
        return match is not None and match["head"].endswith(f"_{id}")
    if platform == "Canvas":
        match = CANVAS.fullmatch(text)
        return match is not None and id in [reading["id"] for reading in _readings(match)]
    match = MOODLE.fullmatch(text)
    return match is not None and (match["id"] or match["name"]) == id
