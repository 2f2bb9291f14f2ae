at-once:
  title: Win at once
  points: 10
  moves: 1..9
  starts: 2..9
  hint: Is there a move that leaves nothing for your opponent?
race:
  title: The race to 20
  points: 20
  use: race-2
  starts: 20
  hint: Whoever reaches 17 can be sure to reach 20. Which total makes sure of 17?
races:
  title: Other races
  points: 25
  use: race-3..6
  starts: 20..40
  hint: How do the totals that you want depend on the largest move? A card calls it k, and Python max(state.rules.moves).
no-repeats:
  title: No repeats
  points: 25
  use: no-repeat-3..4
  starts: 20..40
  hint: If the move that you want is barred, look for one that bars your opponent's best reply.
die:
  title: The die game
  points: 20
  use: dice
  starts: 20..40
  games: 1                  # the bots also play each other at this level
  hint: Look at the grid of won and lost in the workbench. After how many piles does it repeat?
