"""report.html. It may be published, so it is given only what is listed here: no code, output, id or path."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from arena.errors import ArenaError
from arena.files import replace_file
from arena.reports import replays
from arena.reports.grades.table import absent_students
from arena.reports.page.figures import Figures
from arena.reports.page.games import game_data
from arena.reports.scripts import asset, script_words
from arena.reports.tables.by_rule_set import by_rule_set, descriptions, entries_by_level
from arena.reports.tables.changes import basis_of_win_rates, sections
from arena.reports.words.forfeits import quotable_rule_sets
from arena.reports.words.levels import is_secret, level_rules, rule_set_in_words
from arena.reports.words.statements import statements, tally
from arena.sandbox.workspace import cache_folder
from arena.score.levels import level_scores
from arena.standings.changes import changes
from arena.standings.columns import meanings
from arena.standings.tables import Standings, any_solved
from arena.text.language import _, language, listed, plural
from arena.version import VERSION

_MOST_RULE_SETS_ACROSS = 12
_STYLES = ("vendor/uPlot.min.css", *(f"shared/{name}" for name in replays.STYLES), "page.css")
_SCRIPTS = (
    "vendor/uPlot.iife.min.js",
    *(f"shared/{name}" for name in replays.SCRIPTS),
    "common.js",
    "address.js",
    "leaderboard.js",
    "forfeits.js",
    "heatmap.js",
    "charts.js",
    "claims.js",
    "dialog.js",
    "main.js",
)


def page(standings: Standings, names: Mapping[str, str]) -> str:
    """The page in the language in force. `names` gives each bot's public name."""
    manifest = standings.manifest
    figures = Figures(standings, names)
    about = descriptions(standings)
    data = {
        "words": script_words(_SCRIPTS),
        "exact": manifest.exact,
        "names": [names[bot] for bot in figures.bots],
        "descriptions": [about.get(bot, "") for bot in figures.bots],
        "columns": [{"key": each.name, "title": each.title, "kind": each.kind} for each in figures.columns],
        "scopes": figures.scopes(),
        "ruleSets": figures.by_start(),
        "levels": figures.by_level(),
        "trend": figures.trend(),
        "forfeits": figures.forfeits(),
        **game_data(standings, figures.bots, names),
    }
    found = changes(standings.store)
    return _template().render(
        language=language(),
        manifest=manifest,
        has_matches=bool(standings.played),
        levels=level_scores((), manifest.rule_sets),
        entries_by_level=entries_by_level(standings.store),
        by_rule_set=by_rule_set(standings, figures.bots, _MOST_RULE_SETS_ACROSS, names),
        has_starts=not all(map(is_secret, standings.played.values())),
        tally=tally(statements(manifest, names)),
        is_solved=any_solved(manifest.rule_sets),
        run=found.run,
        run_before=found.before,
        changes=sections(found, names, quotable_rule_sets(manifest)),
        basis_of_win_rates=basis_of_win_rates(found),
        without_entry=sum(not student.excluded for student in absent_students(manifest)),
        games=standings.games,
        meanings=meanings(figures.columns),
        data=data,
        style="".join(map(asset, _STYLES)),
        script="\n".join(map(asset, _SCRIPTS)),
    )


class _Compiled(jinja2.BytecodeCache):
    """Caches the compiled template, since compiling takes longer than a small run's games.

    Jinja checks that a copy fits its source.
    """

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # it may be missing, or damaged in any way
            bucket.bytecode_from_string(self._path().read_bytes())

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(ArenaError):
            replace_file(self._path(), bucket.bytecode_to_string())

    def _path(self) -> Path:
        return cache_folder() / "templates" / f"page-{VERSION}"


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        bytecode_cache=_Compiled(),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.undefined = jinja2.StrictUndefined
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals.update(_=_, plural=plural, listed=listed)
    environment.globals.update(level_rules=level_rules, rule_set_in_words=rule_set_in_words)
    return environment.get_template("page.html")
