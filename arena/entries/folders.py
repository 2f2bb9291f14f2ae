"""Splits a folder or a zip into entries: a course site's download, or a file, folder or zip for each entrant."""

from dataclasses import replace
from pathlib import PurePosixPath

from arena.entries.bot import Bot
from arena.entries.courses.downloads import entries_of, read_download
from arena.entries.courses.loose_files import loose_entries
from arena.entries.courses.sites import TEAMS
from arena.entries.courses.uploads import VERSION_FOLDER, is_zip_or_code
from arena.entries.entry import Neighbour, entry
from arena.entries.grouping import grouped
from arena.entries.reading import Reading
from arena.entries.roster.matching import RosterIndex
from arena.entries.source.archives import ListedFile
from arena.text.language import _

_NOT_ENTRIES = ("readme", "license", "index", "requirements")


def holds_download(files: list[ListedFile]) -> bool:
    """Is this a download of several entrants' work, perhaps inside folders that wrap it?"""
    inner = _inside_only_folder(files)
    return len(read_download(files, RosterIndex(())).entrants) > 1 or bool(inner and holds_download(inner))


def entries_among(files: list[ListedFile], reading: Reading) -> list[Bot]:
    """One bot for each entrant."""
    download = read_download(files, reading.roster)
    inner = _inside_only_folder(files)
    if inner and not (download.site and download.site.name == TEAMS):
        if _is_surely_download(inner, reading.roster):
            return entries_among(inner, reading)
        if not download.site and _wraps_several_entries(files[0].parts[0], inner, reading):
            return entries_among(inner, reading)
    return entries_of(download, reading) + plain_entries(download.others, reading)


def plain_entries(files: list[ListedFile], reading: Reading, outside: Neighbour = lambda name: []) -> list[Bot]:
    """Each file, folder or zip is an entry, unless it is another's helper. Helpers may also come from `outside`."""
    by_name = grouped(files, lambda file: file.parts[0])
    folders = {name: listed for name, listed in by_name.items() if len(listed[0].parts) > 1}
    loose = [listed[0] for name, listed in by_name.items() if name not in folders and _may_be_handed_in(listed[0])]

    bots = loose_entries(loose, lambda name: by_name.get(name) or outside(name), reading)
    packages = {PurePosixPath(path).parts[0] for bot in bots for path in bot.files if "/" in path} & folders.keys()
    for name in sorted(packages):
        reading.notify(_("The folder '{name}' holds no bot, so it is taken as a helper.", name=name))
    packed = [entry(name, listed) for name, listed in folders.items() if name not in packages]
    # A lone document, such as ann.pdf beside the folder ann, is no entry of its own.
    packed_names = {bot.name for bot in packed}
    return [bot for bot in bots if bot.submission.file or bot.name not in packed_names] + packed


def _is_surely_download(files: list[ListedFile], roster: RosterIndex) -> bool:
    """One file called `x_12_34_bot.py` is more likely a student's own."""
    site = read_download(files, roster).site
    return bool(site and (len(files) > 1 or not site.fits_by_chance))


def _may_be_handed_in(file: ListedFile) -> bool:
    stem = file.path.stem.lower()
    return stem != "__init__" and (stem not in _NOT_ENTRIES or is_zip_or_code(file))


def _inside_only_folder(files: list[ListedFile]) -> list[ListedFile]:
    if len({file.parts[0] for file in files}) != 1 or any(len(file.parts) == 1 for file in files):
        return []
    return [file.moved(*file.parts[1:]) for file in files if file.parts[1]]


def _wraps_several_entries(folder: str, inner: list[ListedFile], reading: Reading) -> bool:
    """Is the only folder a wrapper around the class's entries, and not the entry of its only student?"""
    if reading.roster.has_exactly(folder) or all(VERSION_FOLDER.fullmatch(file.parts[0]) for file in inner):
        return False
    bots = entries_among(inner, replace(reading, notify=lambda notice: None))
    playable = [bot.name.lower() for bot in bots if bot.form != "broken"]
    if len(bots) == 1:
        return bool(bots[0].submission.site) and len(inner) > 1
    return playable not in (["bot"], ["main"])
