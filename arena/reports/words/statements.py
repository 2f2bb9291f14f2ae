"""A config's claims as statements. Claims that share a note are one statement, which has one verdict."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.entries.grouping import grouped
from arena.reports.tables.text import Block, Strong, Table
from arena.reports.words.levels import is_secret
from arena.reports.words.verdicts import claim_title, verdict_name
from arena.store.manifest import BOT_MISSING, ClaimVerdict, Manifest, ScoreVerdict
from arena.store.runs import ClaimId
from arena.text.language import _, paragraph, plural, translated

AnyClaim = ClaimVerdict | ScoreVerdict

_WEAKEST_FIRST = ("refuted", BOT_MISSING, "no_fault_found", "holds", "proved")


class Statement(NamedTuple):
    text: str
    claims: list[AnyClaim]

    @property
    def verdict(self) -> str:
        """A statement is only as sure as the weakest of its claims."""
        return min((claim.verdict for claim in self.claims), key=_WEAKEST_FIRST.index)

    @property
    def as_expected(self) -> bool:
        return all(claim.as_expected for claim in self.claims)


def statements(manifest: Manifest, names: Mapping[str, str] | None = None) -> list[Statement]:
    """With public `names`, a claim names its bot by its alias. Its note is then left out, as it may name the author."""
    claims = [_without_secret_starts(claim, manifest) for claim in manifest.all_claims]
    if names and manifest.aliases:  # a glob's bots come in the order of their real names, which would give them away
        claims = [
            each if names[each.bot] == each.bot else replace(each, bot=names[each.bot], note="") for each in claims
        ]
        claims.sort(key=lambda claim: claim.bot)
    by_text = grouped(claims, lambda claim: translated(claim.note) or title_of_claim(claim))
    return [Statement(text, own) for text, own in by_text.items()]


def _without_secret_starts(claim: AnyClaim, manifest: Manifest) -> AnyClaim:
    """A claim knows a rule set of the config only by its name, and not whether that is secret."""
    if isinstance(claim, ClaimVerdict):
        for rule_set in (*manifest.rule_sets, claim.rule_set):
            if rule_set.name == claim.rule_set.name and is_secret(rule_set):
                return replace(claim, rule_set=replace(rule_set, starts=()))
    return claim


def title_of_claim(claim: AnyClaim) -> str:
    return claim_title(*ClaimId.of(claim))


def statement_blocks(manifest: Manifest, most: int | None = None) -> list[Block]:
    """A table of the statements, and their tally. If only `most` are shown, the unexpected ones come first."""
    found = shown = statements(manifest)
    if most and len(found) > most:
        shown = sorted(found, key=lambda statement: statement.as_expected)[:most]
    rows = [(_verdict_cell(statement), statement.text) for statement in shown]
    cut = _("leaderboard.md has all {count:,} statements.", count=len(found)) if len(shown) < len(found) else ""
    return [Table([_("Verdict"), _("Statement")], rows, "ll"), paragraph(filter(None, [tally(found), cut]))]


def claim_blocks(manifest: Manifest) -> Iterator[Block]:
    """Each statement, and under it a table of its claims."""
    for statement in statements(manifest):
        rows = [(title_of_claim(claim), verdict_name(claim.verdict)) for claim in statement.claims]
        yield from (Strong(statement.text), Table([_("Claim"), _("Verdict")], rows, "ll"))


def tally(found: Sequence[Statement]) -> str:
    counts = Counter(statement.verdict for statement in found)
    verdicts = [
        _("{verdict}: {count:,}", verdict=verdict_name(verdict), count=counts[verdict])
        for verdict in _WEAKEST_FIRST
        if counts[verdict]
    ]
    unexpected = sum(not statement.as_expected for statement in found)
    total = plural(
        "{count:,} statement ({verdicts}).",
        "{count:,} statements ({verdicts}).",
        count=len(found),
        verdicts=_(", ").join(verdicts),
    )
    if unexpected:
        return paragraph([total, _("NOT as expected: {count:,}.", count=unexpected)])
    return paragraph([total, _("The config expects these verdicts.")])


def _verdict_cell(statement: Statement) -> str:
    verdict = verdict_name(statement.verdict)
    return verdict if statement.as_expected else _("{verdict}, NOT as expected", verdict=verdict)
