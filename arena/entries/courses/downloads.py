"""Makes one entry for each student or team of a course site's download."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from statistics import median_low

from arena.entries.bot import Bot
from arena.entries.courses.moodle_teams import merged_teams
from arena.entries.courses.sites import MOODLE, SITES, Site, upload_order
from arena.entries.courses.uploads import is_past_limits, is_zip_or_bot, latest_copies, latest_upload
from arena.entries.entry import entry
from arena.entries.grouping import grouped
from arena.entries.reading import Reading
from arena.entries.roster.matching import RosterIndex
from arena.entries.roster.students import Student
from arena.entries.source.archives import ListedFile
from arena.entries.source.formats import could_be_a_bot, source_path
from arena.text.language import _

_SHORTEST_USUAL_ID = 3  # digits


@dataclass(frozen=True)
class SiteFile:
    """A file of a download, and what its path says."""

    site: Site
    listed: ListedFile
    name: str
    id: str
    late: bool
    upload: str
    own_path: str
    feedback: str

    @property
    def key(self) -> str:
        """Tells one site's entrants apart."""
        return self.id or self.name

    @property
    def own(self) -> ListedFile:
        """The file, under the path that the student gave it."""
        return self.listed.moved(*self.own_path.split("/"))


@dataclass(frozen=True)
class Download:
    others: list[ListedFile]  # which follow no site's pattern. If the files are no download, that is all of them
    entrants: Sequence[list[SiteFile]] = ()
    notes: Mapping[Site, list[ListedFile]] = field(default_factory=dict)  # the sites' own files
    notice: str = ""  # why it is no download, though it looks like one

    @property
    def site(self) -> Site | None:
        return self.entrants[0][0].site if self.entrants else None


def read_download(files: list[ListedFile], roster: RosterIndex) -> Download:
    """The files are a download only if most names follow a course site's pattern. One may do so by chance."""
    on_roster = set(filter(roster.has_exactly, set(map(_entry_name, files))))
    site_files = _likeliest_readings([file for file in files if _entry_name(file) not in on_roster])
    notes = {
        site: [file for file in files if re.fullmatch(site.notes, "/".join(file.parts), re.DOTALL)]
        for site in dict.fromkeys(file.site for file in site_files)
    }
    taken = {note.parts for own in notes.values() for note in own} | {file.listed.parts for file in site_files}
    taken_names = {parts[0] for parts in taken}
    others = [file for file in files if file.parts[0] not in taken_names]
    if not site_files or len(taken_names) < len({file.parts[0] for file in others}):
        return Download(files)
    entrants = list(grouped(site_files, lambda file: (file.site.name, file.key)).values())
    if _have_numbers_by_chance(entrants):
        notice = _(
            "Names such as {name} look like Canvas's, but their numbers are not those of students and files. "
            "So each is taken as an entry of its own.",
            name=min(file.listed.parts[0] for file in site_files),
        )
        return Download(files, notice=notice)
    others += [file for file in files if file.parts[0] in taken_names and file.parts not in taken and file.size]
    return Download(others, entrants, notes)


def _have_numbers_by_chance(entrants: list[list[SiteFile]]) -> bool:
    """Names such as `hw_1_2_ann.py` fit Canvas's pattern too. Read that way, several students would become one."""
    if any(file.late for files in entrants for file in files):
        return False
    if all(_is_ordinary_folder(file) for files in entrants for file in files):
        return True
    entrants = [files for files in entrants if files[0].site.fits_by_chance]
    if any(len({file.name for file in files}) > 1 for files in entrants):
        return True
    has_one_name = len({files[0].name for files in entrants}) == 1
    for files in entrants:
        bots = _bot_files(_own_files(files))
        names = {PurePosixPath(file.parts[0]).stem.lower() for file in bots}
        share_a_number = len({file.upload for file in bots}) < len(names)
        are_students_names = has_one_name and names.isdisjoint(("bot", "main"))
        if len(names) > 1 and (are_students_names or share_a_number):
            return True
    return False


def entries_of(download: Download, reading: Reading) -> list[Bot]:
    if download.notice:
        reading.notify(download.notice)
    people = _people(download)
    bots = [_entry(files, people.get(files[0].key), reading) for files in download.entrants]
    from_moodle = [bot for bot in bots if bot.submission.site == MOODLE]
    return [bot for bot in bots if bot.submission.site != MOODLE] + merged_teams(from_moodle, reading)


def _entry_name(file: ListedFile) -> str:
    """Return the name that the file's entry would have in an ordinary folder."""
    return file.parts[0] if len(file.parts) > 1 else source_path(file.path).stem


def _is_ordinary_folder(file: SiteFile) -> bool:
    """A folder such as `owls_7_1_a` is not from Canvas, whose files' numbers are longer."""
    return file.site.fits_by_chance and len(file.listed.parts) > 1 and len(file.upload) < _SHORTEST_USUAL_ID


def _readings(file: ListedFile) -> list[SiteFile]:
    """All the ways in which the first site that fits can read a path. Canvas's names may hold `_` and digits too."""
    path = "/".join(file.parts)
    for site in SITES:
        pattern = re.compile(site.pattern, re.DOTALL)
        readings: list[SiteFile] = []
        skipped = 0
        while found := pattern.fullmatch(path, skipped):
            groups = defaultdict(str, found.groupdict(default=""))
            name = path[:skipped] + groups["name"]
            feedback = path[:skipped] + groups["feedback"] + site.feedback_suffix if groups["feedback"] else ""
            is_late = bool(groups["late"])
            readings.append(
                SiteFile(site, file, name, groups["id"], is_late, groups["upload"], groups["file"], feedback)
            )
            if not site.fits_by_chance:
                break
            skipped = found.end("name")
        if readings:
            return readings
    return []


def _likeliest_readings(files: list[ListedFile]) -> list[SiteFile]:
    """In `team_1_101_5001_bot.py`, the file's number is the one that is its own and is as long as the others' are."""
    all_readings = [readings for file in files if (readings := _readings(file))]
    sure_lengths = [len(readings[0].upload) for readings in all_readings if len(readings) == 1 and readings[0].upload]
    usual_length = median_low(sure_lengths) if sure_lengths else None
    numbered = {(each.listed.parts[0], each.id, each.upload) for readings in all_readings for each in readings}
    uses = Counter((user, upload) for _name, user, upload in numbered)

    def doubt(reading: SiteFile) -> tuple[bool, bool, int, bool]:
        is_shared = uses[reading.id, reading.upload] > 1
        length_gap = abs(len(reading.upload) - usual_length) if usual_length else 0
        return not reading.late, is_shared, length_gap, len(reading.id) < _SHORTEST_USUAL_ID

    return [min(readings, key=doubt) for readings in all_readings]


def _people(download: Download) -> dict[str, tuple[Student, ...]]:
    """The students behind the keys of the sites whose paths hold no student's name."""
    people: dict[str, tuple[Student, ...]] = {}
    # Where Blackboard's receipt is missing, take away what all keys begin with: the assignment's title.
    keys = [files[0].key for files in download.entrants if files[0].site.read_notes and not files[0].name]
    title = os.path.commonprefix(keys).rpartition("_")[0]  # noqa: RUF071 (they are not paths)
    for key in keys:
        user = key.removeprefix(f"{title}_")
        people[key] = (Student(user, user),)
    for site, notes in download.notes.items():
        if site.read_notes:
            people |= {key: students for key, students in site.read_notes(notes).items() if students}
    return people


def _own_files(files: list[SiteFile]) -> list[ListedFile]:
    """One entrant's files that count."""
    uploads = sorted({upload_order(file.upload) for file in files})
    own = [replace(file.own, upload=uploads.index(upload_order(file.upload))) for file in files if file.own_path]
    return latest_copies(own) if files[0].site.numbers_each_file else latest_upload(own)


def _bot_files(files: list[ListedFile]) -> list[ListedFile]:
    return [] if is_past_limits(files) else list(filter(is_zip_or_bot, files))


def _entry(files: list[SiteFile], known: tuple[Student, ...] | None, reading: Reading) -> Bot:
    last = max(files, key=lambda file: upload_order(file.upload))
    students = known or (Student(last.name or last.id, last.id),)
    students = tuple(replace(student, late=last.late, site_id=student.id) for student in students)
    name = " & ".join(student.name for student in students)
    own = _own_files(files)
    bot = entry(name, own)
    _tell_assumptions(bot, files, own, reading)
    return bot.with_submission(
        students=students,
        site=last.site.name,
        site_name=name,
        upload=upload_order(last.upload),
        feedback_paths=(last.feedback,) if last.feedback else (),
    )


def _passes_over_later_code(bot: Bot, own: list[ListedFile]) -> bool:
    """Was the last upload code that does not play? That happens when `better.py` misspells `choose`."""
    last = max(own, key=lambda file: file.upload)
    is_main = (last.handed_in_as or last.path.name) == bot.submission.file
    is_used = any(last.path.stem.encode() in content for content in bot.files.values())
    came_later = len({file.upload for file in own}) > 1
    return came_later and could_be_a_bot(last.path) and not is_main and not is_used


def _tell_assumptions(bot: Bot, files: list[SiteFile], own: list[ListedFile], reading: Reading) -> None:
    kept_names = {file.parts[-1] for file in own}
    for file in own:
        if file.handed_in_as in kept_names:
            reading.notify(
                _(
                    "{bot}: {file} may be a new copy of {original}, so it is kept under both names.",
                    bot=bot.name,
                    file=file.handed_in_as,
                    original=file.parts[-1],
                )
            )
    uploads_with_a_bot = {file.upload for file in files if file.own_path and _bot_files([file.own])}
    if bot.form != "broken" and (len(uploads_with_a_bot) > 1 or _passes_over_later_code(bot, own)):
        reading.notify(_("{bot} uploaded more than once, and plays {file}.", bot=bot.name, file=bot.submission.file))
