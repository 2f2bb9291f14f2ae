# A contest that memorising cannot win: rule sets that nobody has seen, and starts too large for any table.
name: contest
seed: 1

rules:
  dice: dice
  surprise: {generate: 8, largest_move: 12, seed: 41}

starts: [20..59, 999_999_999_999_981..1_000_000_000_000_000]
games: 2

bots:
  - random
  - {use: dice_repaired, name: dice_only}
  - contest/table_builder.py
  - contest/period_finder.py

limits: {moves: 200, match_seconds: 30}
