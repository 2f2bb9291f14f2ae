"""Why an entry cannot be read or built, by code."""

from arena.text.language import N_

STRAY_CHARACTERS = {
    "no_break_space": N_("{path}, line {line} holds a non-breaking space, as pasted text may: type plain spaces"),
    "full_width_space": N_("{path}, line {line} holds a full-width space: type plain spaces"),
    "full_width_colon": N_("{path}, line {line} holds a full-width colon {character} in place of a plain {plain}"),
    "full_width_sign": N_("{path}, line {line} holds a full-width {character} in place of a plain {plain}"),
    "curly_quote": N_("{path}, line {line} holds a curly quote {character} in place of a straight {plain}"),
    "other_sign": N_("{path}, line {line} holds the sign {character} in place of a plain {plain}"),
    "invisible_character": N_("{path}, line {line} holds the invisible character {character}: type that line again"),
}

TEMPLATES: dict[str, str] = STRAY_CHARACTERS | {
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
    "bad_notebook": N_("{path} cannot be read as a notebook. Download it again as .ipynb, or hand in a .py file"),
    "utf16": N_("{path} is saved as UTF-16. Choose Save As in your editor, and set the encoding to UTF-8"),
    "not_utf8": N_(
        "{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8, "
        "or name its encoding in the config, as in 'encoding: big5'"
    ),
    "compile_error_not_utf8": N_(
        "compile error: {output}. The cause may be that {path} is not UTF-8 text. Save it as UTF-8, "
        "or name its encoding in the config, as in 'encoding: big5'"
    ),
    "compiler_exhausted": N_(
        "the compiler ran out of memory or was stopped, twice, though it builds a small program on this machine"
    ),
    "compile_error": N_("compile error: {output}"),
    "compile_too_slow": N_("compile error: the compiler did not finish within {seconds} s"),
}
