race:
  title: A race
  points: 10
  use: race-3
  starts: 20..60
  hint: Play it in the workbench, and note which piles you would like to leave. What do they have in common?
die:
  title: The die game
  points: 10
  use: dice
  starts: 20..60
  hint: Here the last move matters too. Make a table of pile and last move, won or lost, from small piles upwards.
small:
  title: Secret rules, small piles
  points: 15
  generate: 4
  seed: SECRET_SEED
  starts: 20..60
  hint: Let the bot make that table itself. A position is won if some move leads to one that is lost.
huge:
  title: Secret rules, huge piles
  points: 20
  generate: 4
  seed: SECRET_SEED
  awkward_period: true      # no handy remainder works for these
  starts: [1e14..1e15 by 9_999_999_999_971, 1e15]
  hint: No table reaches that far. Print yours for a few hundred piles, and look at it. When can you be sure?
nim:
  title: Nim
  points: 15
  use: nim
  starts: 11..13 + 21..23 + 34..36 + 55..57
  hint: There are too many positions to search. Find the lost ones among small piles, and write them in binary.
sums:
  title: Secret games side by side
  points: 30
  generate: 4
  seed: SECRET_SEED
  awkward_period: true
  starts: 1e14..1e15 by 69_999_999_999_989 + 2e14..1e15 by 129_999_999_999_993 + 1e15
  hint: Won or lost is too little to know of one pile. Which pile of Nim does each of state.parts behave like?
duel:
  title: The duel
  use: domineering
  solve: false              # it earns no points, and orders equal scores
  starts:
    draw: 2                 # each adds 10 s to a match, if both bots use all their time
    seed: SECRET_SEED
  games: 1
  limits: {move_seconds: 0.1}
  hint: Count the dominoes that each player can still lay, and those that the other cannot spoil. Then look ahead.
