"""Shared by the tests of entries: reading them without playing."""

from arena.config.lookup import find_config
from arena.entries.lineup import lineup_of

from helpers import config, write, zipped

USES_HELPER = "import helper\ndef choose(state):\n    return max(state.legal)\n"


def read(*lines, notices=None, **keys):
    """The bots by name. What the run would say is added to `notices`."""
    notify = (notices if notices is not None else []).append
    return {bot.name: bot for bot in lineup_of(find_config(config(list(lines), **keys)), notify).bots}


def read_download(files, shape="folder", **options):
    if shape == "folder":
        write({f"download/{name}": content for name, content in files.items()})
        return read("download", **options)
    wrapper = "Assignment 1/" if shape == "wrapped zip" else ""
    write({"download.zip": zipped({wrapper + name: content for name, content in files.items()})})
    return read("download.zip", **options)


def students(bots):
    return {name: [(each.name, each.id) for each in bot.submission.students] for name, bot in bots.items()}


def source(bot):
    return bot.files[bot.main].decode()


def zipped_in(encoding, files):
    """As Windows makes it: with names in the local encoding, and no flag to say which."""
    placeholders = {name: chr(ord("A") + at) * len(name.encode(encoding)) for at, name in enumerate(files)}
    archive = zipped({placeholders[name]: content for name, content in files.items()})
    for name, placeholder in placeholders.items():
        archive = archive.replace(placeholder.encode(), name.encode(encoding))
    return archive
