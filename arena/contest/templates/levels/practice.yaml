# The practice round. Hand this file out: `arena check` tries a bot with it.
name: practice
seed: 1

rules:
LEVELS

games: 0                    # a level has no matches, unless it has games of its own
opponents: 8                # each bot meets about this many others

bots:
  - random
  - greedy
  - entries                 # a folder or a zip of entries; `arena check` leaves these out

limits:
  move_seconds: 0.5
  load_seconds: 3
  level_seconds: 5          # for all the questions of one level, loading included
  memory_mb: 512
  moves: 200                # then the solver says who stands to win

rank_by: [score, elo]       # by score, and equal scores by rating
aliases: true               # the page can be published: each entrant's feedback tells their alias
