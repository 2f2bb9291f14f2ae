"""Tables for programs and spreadsheets."""

import io
import json
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from arena.errors import ArenaError
from arena.game import notation
from arena.reports.tables.csv_files import BYTE_ORDER_MARK, FORMULA_STARTS, marked
from arena.store.reader import Reader
from arena.store.records import PlayedGame
from arena.store.scores import BAND_NAMES, PartScore, total_score
from arena.text.language import _

_SHEET_ROWS = 1_048_575


def csv_bytes(frame: pd.DataFrame, header: bool = True, mark: bool = False) -> bytes:
    """With `mark`, text beyond ASCII gets the byte order mark without which Excel misreads it."""
    safe = frame.round(9)
    for column in frame:
        if formulas := _formulas_in(frame[column]):
            safe[column] = frame[column].replace({text: f"'{text}" for text in formulas})
    content = safe.to_csv(index=False, header=header, lineterminator="\n").encode()
    return marked(content) if mark else content


def results_csv(store: Reader, mark: bool) -> Iterator[bytes]:
    """The results as CSV, in pieces. The first name beyond ASCII may come in any of them."""
    if mark and not all(name.isascii() for name in (*store.bots, *store.rules)):
        yield BYTE_ORDER_MARK
    for number, frame in enumerate(results(store)):
        yield csv_bytes(frame, header=number == 0)


def _formulas_in(column: pd.Series) -> list[str]:
    """The texts that a spreadsheet would take for formulas."""
    if pd.api.types.is_numeric_dtype(column):
        return []
    return [text for text in column.unique() if isinstance(text, str) and text.startswith(FORMULA_STARTS)]


def workbook_bytes(frames: Iterable[pd.DataFrame], sheet: str) -> bytes:
    """Unlike CSV, a workbook can say that 007 is a name and not a number."""
    kept = []
    rows = 0
    for frame in frames:
        kept.append(frame)
        rows += len(frame)
        if rows > _SHEET_ROWS:
            raise ArenaError(
                _("This is past a sheet's limit of {rows:,} rows. Export to a .csv file.", rows=_SHEET_ROWS)
            )
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as workbook:
        pd.concat(kept).to_excel(workbook, sheet_name=sheet, index=False, freeze_panes=(1, 0))
        workbook.sheets[sheet].autofit()
    return buffer.getvalue()


def results(store: Reader) -> Iterator[pd.DataFrame]:
    """The results come in pieces, since a large field has tens of millions of rows."""
    names = np.array(store.bots, object)
    if store.blocks.empty:
        yield pd.DataFrame(columns=["rules", "start", "first", "second", "games", "first_wins"])
    for rules, starts, games, pairs, wins in store.first_wins():
        yield pd.DataFrame(
            {
                "rules": rules,
                "start": np.tile(list(map(notation.to_data, starts)), 2 * len(pairs)),
                "first": names[pairs.ravel()].repeat(len(starts)),
                "second": names[pairs[:, ::-1].ravel()].repeat(len(starts)),
                "games": games.repeat(2 * len(starts)),
                "first_wins": wins.ravel() if store.manifest.exact else wins.ravel().astype(np.int64),
            }
        )


def game_fields(game: PlayedGame) -> dict[str, object]:
    return {
        "rules": game.rules_name,
        "start": notation.to_data(game.start),
        "first": game.first,
        "second": game.second,
        "moves": game.moves if isinstance(game.start, int) else list(map(notation.written, game.moves)),  # for speed
        "winner": game.winner,
        "ending": game.ending.word,
    }


def game_lines(store: Reader) -> Iterator[bytes]:
    return (json.dumps(game_fields(game), ensure_ascii=False).encode() + b"\n" for game in store.games())


def history(store: Reader) -> pd.DataFrame:
    return store.standings_since()[["run", "date", "bot", "rank", "win_rate", "score", "version"]]


def part_fields(part: PartScore) -> dict[str, object]:
    return {
        "rules": part.rules_name,
        "piles": BAND_NAMES[part.band],
        "score": total_score([part]),
        "questions": part.questions,
        "unanswered": part.unanswered,
    }


def scores(store: Reader) -> pd.DataFrame:
    """A row for each bot and part of its score."""
    rows = [{"bot": bot} | part_fields(part) for bot in store.bots for part in store.scores.get(bot, ())]
    columns = ["bot", "rules", "piles", "score", "questions", "unanswered"]
    return pd.DataFrame(rows, columns=columns).astype({"score": float})


def claims(store: Reader) -> pd.DataFrame:
    columns = ["bot", "rules", "starts", "seat", "expect", "verdict", "as_expected", "checked", "failing", "note"]
    rows = [
        vars(claim) | {"rules": claim.rule_set.name, "starts": ", ".join(notation.spans_of(claim.rule_set.starts))}
        for claim in store.manifest.claims
    ]
    for found in store.manifest.score_claims:
        verdict = {"expect": found.expect, "verdict": found.verdict, "as_expected": found.as_expected}
        rows.append(vars(found) | verdict | {"starts": ""})
    if store.manifest.score_claims:
        columns += ["score_at_least", "score"]
    return pd.DataFrame(rows, columns=columns).astype({"as_expected": bool})
