# The practice round. Hand this file out: `arena check` tries a bot with it.
name: practice
seed: 1

rules:
  dice: dice                # the die game: a good place to begin
  surprise:                 # rule sets like the final's, which has others
    generate: 4
    largest_move: 12
    seed: 2

# Small starts can be searched. For the huge ones, a bot has to find a pattern.
starts: [20..49, 999_999_999_999_991..1_000_000_000_000_000]
games: 1                    # for each pair, rule set, start and seat

bots:
  - random
  - greedy
  - entries                 # a folder or a zip of entries; `arena check` leaves these out

limits:
  move_seconds: 1
  load_seconds: 10
  match_seconds: 10         # a bot's time for all its games against one opponent under one rule set
  memory_mb: 512
  moves: 200                # then the solver says who stands to win

rank_by: score              # from 0 for guessing to 100 for perfect play, whoever else takes part
aliases: true               # the page can be published: each entrant's feedback tells their alias
language: en
