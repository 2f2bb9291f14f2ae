"""Tables for programs and spreadsheets."""

import io
import json
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from arena.errors import ArenaError
from arena.store.reader import Reader
from arena.store.records import Game

_FORMULA_STARTS = ("=", "+", "-", "@")
_BYTE_ORDER_MARK = "\ufeff".encode()
_SHEET_ROWS = 1_048_575


def csv_bytes(frame: pd.DataFrame, header: bool = True, mark: bool = False) -> bytes:
    """With `mark`, text beyond ASCII gets the byte order mark without which Excel misreads it."""
    formulas = {
        column: {text: f"'{text}" for text in frame[column].unique() if text.startswith(_FORMULA_STARTS)}
        for column in frame
        if not pd.api.types.is_numeric_dtype(frame[column])
    }
    safe = (
        frame.replace({column: found for column, found in formulas.items() if found})
        if any(formulas.values())
        else frame
    )
    content = safe.round(9).to_csv(index=False, header=header, lineterminator="\n").encode()
    return (_BYTE_ORDER_MARK if mark and not content.isascii() else b"") + content


def workbook_bytes(frames: Iterable[pd.DataFrame], sheet: str) -> bytes:
    """Unlike CSV, a workbook can say that 007 is a name and not a number."""
    kept, rows = [], 0
    for frame in frames:
        kept.append(frame)
        if (rows := rows + len(frame)) > _SHEET_ROWS:
            raise ArenaError(f"This is past a sheet's limit of {_SHEET_ROWS:,} rows. Export to a .csv file.")
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as workbook:
        pd.concat(kept).to_excel(workbook, sheet_name=sheet, index=False, freeze_panes=(1, 0))
        workbook.sheets[sheet].autofit()
    return buffer.getvalue()


def results(store: Reader) -> Iterator[pd.DataFrame]:
    """In pieces, since a large field has tens of millions of rows."""
    names = np.array(store.bots, object)
    for rules, starts, games, pairs, wins in store.first_wins():
        yield pd.DataFrame(
            {
                "rules": rules,
                "start": np.tile(starts, 2 * len(pairs)),
                "first": names[pairs.ravel()].repeat(len(starts)),
                "second": names[pairs[:, ::-1].ravel()].repeat(len(starts)),
                "games": games,
                "first_wins": wins.ravel() if store.manifest.exact else wins.ravel().astype(np.int64),
            }
        )


def game_fields(game: Game) -> dict[str, object]:
    return game._asdict() | {"ending": game.ending.word}


def game_lines(store: Reader) -> Iterator[bytes]:
    return (json.dumps(game_fields(game), ensure_ascii=False).encode() + b"\n" for game in store.games())


def history(store: Reader) -> pd.DataFrame:
    return store.standings_since()[["run", "date", "bot", "rank", "win_rate"]]
