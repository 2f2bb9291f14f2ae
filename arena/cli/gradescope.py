"""Gradescope's results file when there is no mark to give. With no such file, a student sees a broken autograder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import ArenaError
from arena.files import replace_file
from arena.text.language import _


@contextmanager
def failure_reported_to(results: Path | None) -> Iterator[None]:
    """Leave a results file that tells of the failure, unless the `with` block writes the real results."""
    if results is None:
        yield
        return
    is_stream = results.exists() and not results.is_file()
    if not is_stream:  # written first, in case Arena is killed
        _write(results, _("Arena was stopped before it had finished, so this is not your mark. Tell your teacher."))
    try:
        yield
    except Exception as error:
        reason = str(error) if isinstance(error, ArenaError) else repr(error)
        _write(results, _("Arena could not check this submission, so this is not your mark.\n{reason}", reason=reason))
        raise


def _write(results: Path, message: str) -> None:
    replace_file(results, json.dumps({"score": 0, "output": message, "output_format": "text"}))
