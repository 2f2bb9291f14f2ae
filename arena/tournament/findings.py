"""What a bot's score has shown about how its games must be played."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.game.endings import Ending
from arena.players.answers import Fault
from arena.store.scores import PartScore


@dataclass(frozen=True)
class Findings:
    falsely_pure: bool = False
    always_fatal: dict[tuple[str, int], Fault] = field(default_factory=dict)  # by rule set and band: forfeited unplayed

    def identity(self, rule_set: str) -> str:
        """Give the text that a block's key hashes. It is empty for a sound bot."""
        bands = [band for name, band in self.always_fatal if name == rule_set]
        return f" {self.falsely_pure} {bands}" if self.falsely_pure or bands else ""


def findings_of(parts: Sequence[PartScore]) -> Findings:
    always_fatal = {}
    for part in parts:
        if part.always_fatal:
            first = part.faults[0]
            always_fatal[part.rules_name, part.band] = Fault(Ending[first.kind.upper()], first.problem, first.detail)
    return Findings(any(part.falsely_pure for part in parts), always_fatal)
