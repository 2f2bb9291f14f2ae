"""How each course site names the files of its download. One more site is one more row of `SITES`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import yaml

from arena.entries.roster.students import Student
from arena.entries.source.archives import ListedFile, Refused

CANVAS = "Canvas"
MOODLE = "Moodle"
TEAMS = "Teams"

_LARGEST_NOTE = 200 * 2**20
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

People = Mapping[str, tuple[Student, ...]]


@dataclass(frozen=True)
class Site:
    """The pattern matches a file's whole path. It may have these groups:

    name, id    who handed it in. The id tells entrants apart, or else the name does.
    late        present if it came late.
    upload      a number or a date that orders one entrant's uploads.
    file        the entrant's own path for the file.
    feedback    the start of a path that the site's bulk upload takes for this entrant.
    """

    name: str
    pattern: str
    numbers_each_file: bool = False  # `upload` is a file's own number, and not shared by the files of one upload
    fits_by_chance: bool = False  # ordinary names may fit the pattern too, and one name in several ways
    feedback_suffix: str = ""  # what follows the group `feedback`
    notes: str = ""  # matches the paths of the site's own files, which are nobody's entry
    read_notes: Callable[[list[ListedFile]], People] | None = None  # the students behind each id, or else name


def upload_order(text: str) -> tuple[int, ...]:
    """A sort key for an upload's number, or for a date such as `2024-09-24-21-26-00` or `Sep 24, 2024 926 PM`."""
    numbers = [int(digits) for digits in re.findall(r"\d{1,20}", text)]
    month = next((number for number, name in enumerate(_MONTHS) if name in text.lower()), None)
    clock = re.search(r"(\d{1,2})\D?(\d\d)(?:\s?[AP]M)?$", text, re.IGNORECASE)
    half_day = re.search(r"(?P<morning>AM|上午)|PM|下午", text, re.IGNORECASE)
    if not clock or (month is None and not half_day):
        return tuple(numbers)
    hour = int(clock[1])
    if half_day:
        hour = hour % 12 + (0 if half_day["morning"] else 12)
    date = [int(digits) for digits in re.findall(r"\d{1,4}", text[: clock.start()])]
    if month is not None and date:
        date = [max(date), month, min(date)]  # the year and the day, in either order
    return (*date, hour, int(clock[2]))


def _note_bytes(note: ListedFile) -> bytes:
    try:
        return b"" if note.problem or note.size > _LARGEST_NOTE else note.read()
    except Refused:
        return b""


def _blackboard_receipts(notes: list[ListedFile]) -> People:
    """A receipt is called TITLE_USER_attempt_DATE.txt, and begins `Name: Ann Lee (USER)`."""
    people = {}
    for note in notes:
        title_and_user = note.parts[0].rpartition("_attempt_")[0]
        first_line = _note_bytes(note)[:500].decode(errors="replace").partition("\n")[0]
        found = re.fullmatch(r"[^:\uff1a]*[:\uff1a](.+)\(([^()]+)\)\s*", first_line)
        if found and title_and_user.endswith(f"_{found[2]}"):
            people[title_and_user] = (Student(found[1].strip(), found[2]),)
    return people


def _gradescope_metadata(notes: list[ListedFile]) -> People:
    people = {}
    for note in notes:
        try:
            submissions = yaml.load(_note_bytes(note), getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # text only
            for folder, submission in submissions.items():
                people[folder] = tuple(map(_gradescope_student, submission[":submitters"]))
        except (yaml.YAMLError, AttributeError, LookupError, TypeError, RecursionError):
            continue
    return people


def _gradescope_student(submitter: dict[str, object]) -> Student:
    def text(key: str) -> str:
        value = submitter.get(key)
        return value if isinstance(value, str) and value not in ("null", "~") else ""

    return Student(text(":name") or text(":email"), text(":sid") or text(":email"))


_NUMBER = r"\d{1,20}"

# The first row that matches a path counts.
SITES = (
    Site(
        MOODLE,
        rf"(?P<feedback>(?P<name>[^/]+?)(?:_(?P<id>{_NUMBER}))?)_assignsubmission_(?:file|onlinetext|[a-z]+)_?/?(?P<file>.*)",
        feedback_suffix="_assignsubmission_file_/feedback.md",  # up to 4.0 it needs the last _
    ),
    Site(
        "Blackboard",
        r"(?P<id>[^/]+_[^/]+?)_attempt_(?P<upload>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
        notes=r"[^/]+_attempt_\d{4}(?:-\d\d){5}\.txt",
        read_notes=_blackboard_receipts,
    ),
    Site(
        "Brightspace",
        rf"(?P<id>{_NUMBER})-{_NUMBER} ?- ?(?P<name>[^/]+?) ?- (?P<upload>[^/-]*\d{{4}}[^/]*?)(?:/| - )(?P<file>.*)",
        notes=r"index\.html",
    ),
    Site(TEAMS, r"(?:[^/]+/)*?Submitted files/(?P<name>[^/]+)/(?P<file>.*)", notes=r"(?:[^/]+/)*?Working files/.*"),
    Site(
        "Gradescope",
        rf"(?P<name>submission_{_NUMBER})/(?P<file>.*)",
        notes=r"submission_metadata\.yml",
        read_notes=_gradescope_metadata,
    ),
    Site(  # a quiz
        CANVAS,
        rf"(?P<feedback>(?P<name>[^/]*?)(?P<id>{_NUMBER})_question_{_NUMBER}_(?P<upload>{_NUMBER}))_(?P<file>.+)",
        numbers_each_file=True,
        feedback_suffix="_feedback.md",
    ),
    Site(  # marked anonymously
        CANVAS,
        rf"(?P<feedback>(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{{5}}))_(?P<upload>{_NUMBER}))_(?P<file>.+)",
        numbers_each_file=True,
        feedback_suffix="_feedback.md",
    ),
    Site(
        CANVAS,
        rf"(?P<feedback>(?P<name>[^/]+?)(?P<late>_LATE|_late)?_(?P<id>{_NUMBER})_(?P<upload>{_NUMBER}))_(?P<file>.+)",
        numbers_each_file=True,
        fits_by_chance=True,
        feedback_suffix="_feedback.md",
    ),
    Site(  # typed into the site, and not uploaded
        CANVAS,
        rf"(?P<name>[^/]+?)(?P<late>_LATE|_late)?_(?P<id>{_NUMBER})_(?P<file>(?:text|link)\.html)",
        numbers_each_file=True,
    ),
)
