"""A pupil's games: on the ladder, in a revealed final, and those of one version against another bot."""

from functools import partial

from flask import render_template, request
from werkzeug.exceptions import NotFound

from arena.contest.results import games_of
from arena.site.contest.access import contest, current_pupil, in_a_child, open_to, services
from arena.site.contest.everyone import revealed_final
from arena.site.contest.version_pages import find_version
from arena.store.database import has_store
from arena.text.language import _

blueprint = open_to("games", "pupil")


@blueprint.get("/games")
def by_opponent() -> str:
    """Show the ladder's games, or those of the final that `final` numbers. `against` and `number` choose a loss."""
    pupil = current_pupil()
    final = revealed_final() if "final" in request.args else None
    if final:
        placing = final.placing_of(pupil.key)
        folder, alias = services.finals.kept.store_of(final), placing.alias if placing else ""
    elif services.ladder.visibility == "shown":
        folder, alias = contest.folder.ladder_results, contest.entrants.get(pupil.entrant).alias
    else:
        raise NotFound(_("While the ladder is frozen or hidden, so are its games."))
    against, number = request.args.get("against", ""), request.args.get("number", 0, type=int)
    is_played = alias and (final or (contest.database.setting("ladder") and has_store(folder)))
    games = in_a_child(partial(games_of, folder, alias, against, number)) if is_played else None
    is_outdated = not final and any(row.awaits_games for row in services.ladder.table().rows if row.alias == alias)
    return render_template(
        "contest/games.html", final=final, games=games, against=against, number=number, is_outdated=is_outdated
    )


@blueprint.get("/versions/<int:number>/against")
def against_version(number: int) -> str:
    entrant = current_pupil().entrant
    version, other = find_version(entrant, number), find_version(entrant, request.args.get("other", 0, type=int))
    return render_template(
        "contest/against.html", version=version, other=other, games=services.trials.games(version, other)
    )
