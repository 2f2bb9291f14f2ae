# The final. Keep this file secret until it is over, and keep a copy: git ignores it.
name: final
seed: SEED                  # the page shows this one

rules:
LEVELS

games: 0                    # a level has no matches, unless it has games of its own
opponents: 8                # each bot meets about this many others
playoff: 8                  # the best eight then all meet, and those games break their ties of score

bots:
  - random
  - greedy
  - entries                 # put the course site's download here instead: submissions.zip

# exclude: [late_entry]     # by name, student id or glob

limits:                     # the same as in practice.yaml, so that `arena check` tells the truth
  move_seconds: 0.5
  load_seconds: 3
  level_seconds: 5          # for all the questions of one level, loading included
  memory_mb: 512
  moves: 200                # then the solver says who stands to win

confine: required           # refuse to run on a machine that lacks a guard
rank_by: [score, elo]       # by score, and equal scores by rating
aliases: true
