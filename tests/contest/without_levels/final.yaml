# The final. Keep this file secret until it is over, and keep a copy: git ignores it.
name: final
seed: 652941957                  # the page shows this one

rules:
  dice: dice
  surprise:
    generate: 8
    largest_move: 12
    seed: 852203936209725957692151440684       # whoever knows this one knows the rule sets

starts: [20..49, 999_999_999_999_991..1_000_000_000_000_000]
games: 1

bots:
  - random
  - greedy
  - entries                 # put the course site's download here instead: submissions.zip

# exclude: [late_entry]     # by name, student id or glob

limits:                     # the same as in practice.yaml, so that `arena check` tells the truth
  move_seconds: 1
  load_seconds: 10
  match_seconds: 10
  memory_mb: 512
  moves: 200

confine: required           # refuse to run on a machine that lacks a guard
rank_by: score              # from 0 for guessing to 100 for perfect play, whoever else takes part
aliases: true
language: en
