"""`without_missing_bots` is in `claims`."""

from arena.proofs.claims import without_missing_bots as without_missing_bots
