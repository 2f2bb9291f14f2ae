"""Who plays, and with which version, when a final is graded again.

Teams are as they were in that final. Ids and names are today's, so that the grades fit today's gradebook.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from arena.contest.contest import Contest
from arena.contest.contestants import Contestant
from arena.contest.final_folder import Final, FinalFolder
from arena.contest.marking import Upload
from arena.contest.versions import Version
from arena.errors import ArenaError
from arena.text.language import _

EXCLUDE = "exclude"

Picks = Mapping[str, str]  # by the `field` of a `Choice`: the key of one of its versions, or `EXCLUDE`


class Choice(NamedTuple):
    contestant: Contestant  # as it plays unless another version is picked
    versions: dict[str, Version]  # all that its pupils can see today, the latest first
    is_new: bool  # it was not on the final's class list

    @property
    def field(self) -> str:
        pupil = self.contestant.pupils[0]
        return f"pupil-{pupil.key}-{pupil.id}"


def choices_for(contest: Contest, final: Final) -> list[Choice]:
    listed, entrants = contest.class_list.by_key, contest.entrants.all()
    then = [_relabelled(contest, each) for each in final.contestants]
    known = {pupil.key for each in then for pupil in each.pupils}
    newcomers = [
        replace(each, pupils=[pupil for pupil in each.pupils if pupil.key not in known], entry=None, excluded=False)
        for each in contest.contestants()
    ]
    choices, names, aliases = [], set(), set()
    for place, each in enumerate([*then, *newcomers]):
        if not each.pupils:
            continue
        name = f"{each.name}-{place}" if each.name.casefold() in names else each.name
        alias = f"{each.alias}-{place}" if each.alias in aliases else each.alias
        names.add(name.casefold())
        aliases.add(alias)
        own = [entrants[key] for key in {listed[pupil.key].entrant for pupil in each.pupils if pupil.key in listed}]
        versions = [version for entrant in own for version in contest.versions.of(entrant.key)]
        versions.sort(key=lambda version: -version.received)
        by_key = {f"{version.entrant}-{version.number}": version for version in versions}
        choices.append(Choice(replace(each, name=name, alias=alias), by_key, is_new=place >= len(then)))
    return choices


def regraded_contestants(
    contest: Contest, final: Final, folder: FinalFolder, picks: Picks
) -> tuple[list[Contestant], dict[str, Upload]]:
    """The contestants, and their uploads by the names of their bots."""
    choices = choices_for(contest, final)
    offered = {(choice.field, key) for choice in choices for key in (*choice.versions, EXCLUDE)}
    if not offered.issuperset(picks.items()):
        raise ArenaError(
            _("The class list has changed since that page was opened, so nothing was saved. Check, and try again.")
        )
    played = {upload.digest: upload for upload in folder.uploads(final).values()}
    contestants = []
    for choice in choices:
        pick = picks.get(choice.field)
        if pick == EXCLUDE:
            contestants.append(replace(choice.contestant, entry=None, excluded=True))
        elif pick:
            version = choice.versions[pick]
            entry = version.entered(final.deadline, contest.entrants.get(version.entrant).extension)
            contestants.append(replace(choice.contestant, entry=entry, excluded=False))
        elif not choice.is_new:
            contestants.append(choice.contestant)
    entries = {each.name: each.entry for each in contestants if each.entry}
    return contestants, {bot: played.get(own.digest) or contest.versions.upload(own) for bot, own in entries.items()}


def _relabelled(contest: Contest, contestant: Contestant) -> Contestant:
    """A pupil who has left stays in, unless another has their id by now."""
    class_list = contest.class_list
    pupils = [pupil for pupil in map(class_list.relabelled, contestant.pupils) if pupil.id]
    now = class_list.by_key.get(pupils[0].key) if pupils else None
    if now and not now.team and not pupils[0].team:  # its bot is named after the pupil's id
        entrant = contest.entrants.get(now.entrant)
        name = contestant.name if pupils == contestant.pupils else entrant.name
        return replace(contestant, name=name, title=entrant.title, pupils=pupils)
    return replace(contestant, pupils=pupils)
