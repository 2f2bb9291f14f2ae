"""Why an entry cannot be read or built, by code."""

from arena.language import N_

TEMPLATES: dict[str, str] = {
    "unreadable_file": N_("{path} cannot be read: {reason}"),
    "not_a_file": N_("{path} is not an ordinary file"),
    "link": N_("{path} is a link"),
    "damaged_zip": N_("{path} is damaged, or is not a zip archive"),
    "unusual_compression": N_("{path} cannot be read: only plain zip compression is accepted"),
    "path_outside": N_("the archive holds the path {path}, which leads outside it"),
    "file_and_folder": N_("{path} is both a file and a folder"),
    "path_too_long": N_("one of its paths is past the limit of {limit} bytes"),
    "too_many_files": N_("it is past the limit of {limit:,} files"),
    "entry_too_large": N_("unpacked, it is past the limit of {limit} MB"),
    "no_files": N_("no bot was found, no files. A bot is a {suffixes:or} file"),
    "no_bot_file": N_("no bot was found, only {found:and 5}. A bot is a {suffixes:or} file"),
    "several_bot_files": N_("any of {paths:and 5} could be the bot. Hand in only one, or call only one 'bot'"),
    "bad_card": N_("{reason}"),
    "compile_error": N_("compile error: {line}"),
    "compile_too_slow": N_("compile error: the compiler did not finish within {seconds} s"),
}
