"""Finds the students of the roster that an entry belongs to, and enters each team once."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from arena.entries.bot import Bot
from arena.entries.courses.sites import MOODLE
from arena.entries.grouping import grouped, indexed
from arena.entries.roster.sheets import folded
from arena.entries.roster.students import Student
from arena.text.language import _, plural

_SHORTEST_ID_WITHIN_A_NAME = 4  # the 1 in `bot_1` is nobody's id


def id_key(text: str) -> str:
    """Make ids comparable, although a spreadsheet turns the id 007 into 7, or into 7.00."""
    number = re.fullmatch(r"0*(\d+)(?:[.,]00?)?", folded(text))
    return number[1] if number else folded(text)


def name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(name).replace("'", "").replace("\u2019", ""))


def name_keys(name: str) -> set[str]:
    """Sites put the family name first or last, and Canvas runs the words together: `leeann` is Ann Lee."""
    words = name_words(name)
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}


def names_overlap(one: str, other: str) -> bool:
    """Could these be one person's names?"""
    words, other_words = name_words(one), name_words(other)
    return any(word in "".join(other_words) for word in words) or any(word in "".join(words) for word in other_words)


def is_corrected_name(old: str, new: str) -> bool:
    """Is this one person's name, spelt anew? A shared surname is not enough.

    It is if one character differs, if each word is nearly the same, or if a word was added to two or more.
    """
    old, new = (re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))[:200] for name in (old, new))
    fewer, more = sorted((name_words(old), name_words(new)), key=len)
    if len(fewer) == len(more) and all(map(_is_respelt, fewer, more)):
        return True
    if len(fewer) > 1 and Counter(fewer) <= Counter(more):
        return True
    return any(_is_respelt("".join(fewer), key, most_edits=1) for key in name_keys(" ".join(more)))


def _is_respelt(old: str, new: str, most_edits: int = 0) -> bool:
    """By default one character in four may differ, or two may have changed places."""
    length = max(len(old), len(new))
    changes = SequenceMatcher(None, old, new).get_opcodes()
    edits = sum(max(i2 - i1, j2 - j1) for tag, i1, i2, j1, j2 in changes if tag != "equal")
    if edits == 2 and sorted(old) == sorted(new):
        edits = 1
    return 2 * edits < length and edits <= (most_edits or max(1, length // 4))


class Called(NamedTuple):
    by_id: list[Student]
    team: list[Student]
    by_name: list[Student]


class RosterIndex:
    def __init__(self, students: Sequence[Student]) -> None:
        self.students = tuple(students)
        self._by_id = grouped(students, lambda student: id_key(student.id))
        self._by_team = grouped([student for student in students if student.team], lambda student: folded(student.team))
        self._team_spellings = grouped(filter(name_words, self._by_team), lambda team: "".join(name_words(team)))
        self._by_name = indexed(students, lambda student: name_keys(student.name))

    def with_id(self, text: str) -> list[Student]:
        found = self._by_id.get(id_key(text), [])
        return [student for student in found if folded(student.id) == folded(text)] or found

    def with_name(self, name: str) -> list[Student]:
        found = self._by_name.get("".join(name_words(name)), [])
        # `志豪 林` is 林志豪, whose name on the roster has no words to turn round.
        found = found or [student for key in sorted(name_keys(name)) for student in self._by_name.get(key, [])]
        return [student for student in found if folded(student.name) == folded(name)] or found

    def in_team(self, team: str) -> list[Student]:
        """The members of a team, whose name may lack its spaces: Canvas writes `Team 1` as `team1`."""
        spellings = {folded(team)} & self._by_team.keys() or self._team_spellings.get("".join(name_words(team)), [])
        return self._by_team[next(iter(spellings))] if len(spellings) == 1 else []

    def called(self, text: str) -> Called:
        """Find the students with this id, team or name. An exact name rules out those that are only like it."""
        alike = Called(self.with_id(text), self.in_team(text), self.with_name(text))
        exact = Called(
            [student for student in alike.by_id if folded(student.id) == folded(text)],
            [student for student in alike.team if folded(student.team) == folded(text)],
            [student for student in alike.by_name if folded(student.name) == folded(text)],
        )
        return exact if any(exact) else alike

    def has_exactly(self, text: str) -> bool:
        """Is this the id or the name of a student, or the name of a team?"""
        return bool(self.students) and any(self.called(text))


def matched(bots: Sequence[Bot], roster: RosterIndex, notify: Callable[[str], None]) -> list[Bot | None]:
    """Each bot with the roster's students who get its mark, or None where a teammate's entry plays in its place."""
    owned = [bot.with_submission(students=tuple(_owners(bot, roster, notify))) for bot in bots]
    result: list[Bot | None] = list(owned)
    for team, numbers in grouped(range(len(owned)), lambda number: _team_of(owned[number])).items():
        if team:
            chosen = max(numbers, key=lambda number: _precedence(owned[number], team))
            entry = _team_entry(team, owned[chosen], [owned[number] for number in numbers], roster, notify)
            for number in numbers:
                result[number] = entry if number == chosen else None
    return result


def tell_of_strangers_and_absentees(bots: Sequence[Bot], roster: list[Student], notify: Callable[[str], None]) -> None:
    entries_of = defaultdict(list)
    on_roster = {student.person for student in roster}
    strangers = []
    for bot in bots:
        students = bot.submission.students
        known = [student for student in students if student.person in on_roster]
        for student in known:
            entries_of[student.person].append(bot.name)
        if len(known) < max(len(students), 1):
            strangers += [student.name for student in students if student not in known] if known else [bot.name]
    if strangers:
        notify(
            plural(
                "{names:and} matches nobody on the roster, but plays.",
                "{names:and 2000} match nobody on the roster, but play.",
                count=len(strangers),
                names=strangers,
            )
        )
    for (_id, name), entries in entries_of.items():
        if len(entries) > 1:
            notify(
                _("{name} has several entries: {bots:and}. List all but one under 'exclude'.", name=name, bots=entries)
            )
    if absent := [student.name for student in roster if student.person not in entries_of]:
        notify(plural("{names:and} has no entry.", "{names:and 50} have no entry.", count=len(absent), names=absent))


def _owners(bot: Bot, roster: RosterIndex, notify: Callable[[str], None]) -> list[Student]:
    """The roster's students who handed this in. One who is not on the roster stays as the download has them."""
    if not bot.submission.students:
        return _named_by(bot.name, roster, notify)
    owners = []
    for sender in bot.submission.students:
        if student := _same_student(sender, bot.submission.site, roster):
            owners.append(replace(student, late=sender.late, site_id=sender.site_id))
        elif team := roster.in_team(sender.name):
            owners += [replace(student, late=sender.late) for student in team]
        elif not sender.id and (named := _named_by(sender.name, roster, notify)):
            owners += named
        else:
            is_anothers_id = bool(roster.with_id(sender.id))
            owners.append(replace(sender, id="" if is_anothers_id else sender.id, team=""))
    return owners


def _same_student(sender: Student, site: str, roster: RosterIndex) -> Student | None:
    by_id = roster.with_id(sender.id) if sender.id else []
    by_name = roster.called(sender.name).by_name
    by_both = [student for student in by_id if student in by_name]
    if site == MOODLE:  # whose numbers are for one assignment alone, and may be another student's id by chance
        is_team = bool(roster.in_team(sender.name))
        by_id = [] if is_team else [each for each in by_id if names_overlap(each.name, sender.name)]
    found = by_both or by_name or by_id
    return found[0] if len(found) == 1 else None


def _named_by(name: str, roster: RosterIndex, notify: Callable[[str], None]) -> list[Student]:
    """The students that a file's or a folder's name stands for."""
    by_id, team, by_name = roster.called(name)
    # Where teams and students are both numbered, a student who is in a team hands in under the team's name.
    if len(by_id) == 1 and not (team and by_id[0].team):
        if team:
            notify(
                _(
                    "'{bot}' is both a team and the id of {name}, and is taken as that student's entry. "
                    "If it is the team's, name it after a member's id.",
                    bot=name,
                    name=by_id[0].name,
                )
            )
        return by_id
    if team or len(by_name) == 1:
        return team or by_name

    words = name_words(name)
    long_words = [word for word in words if len(word) >= _SHORTEST_ID_WITHIN_A_NAME]
    runs = ["".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
    found = {student for word in long_words for student in roster.with_id(word)}
    found = found or {student for run in runs for student in roster.with_name(run)}
    if len(found) != 1:
        return []
    student = found.pop()
    notify(_("'{bot}' is taken as the entry of {name} ({id}).", bot=name, name=student.name, id=student.id))
    return [student]


def _team_of(bot: Bot) -> str:
    teams = {student.team for student in bot.submission.students}
    return teams.pop() if len(teams) == 1 else ""


def _precedence(bot: Bot, team: str) -> tuple[bool, tuple[int, ...], bool]:
    return bot.form != "broken", bot.submission.upload, folded(bot.name) == folded(team)


def _team_entry(team: str, chosen: Bot, bots: list[Bot], roster: RosterIndex, notify: Callable[[str], None]) -> Bot:
    if left_out := [bot.name for bot in bots if bot is not chosen]:
        notify(
            _(
                "The team '{team}' enters once, with the entry of {chosen}. Left out: {others:and}.",
                team=team,
                chosen=chosen.name,
                others=left_out,
            )
        )
    senders = {student.id: student for bot in bots for student in bot.submission.students}
    is_late = any(student.late for student in chosen.submission.students)
    students = tuple(replace(senders.get(student.id, student), late=is_late) for student in roster.in_team(team))
    paths = tuple(path for bot in bots for path in bot.submission.feedback_paths)
    name = chosen.name if folded(chosen.name) == folded(team) else team
    return replace(chosen, name=name).with_submission(students=students, feedback_paths=paths)
