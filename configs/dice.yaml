# The die game as the report plays it, and as the puzzle poses it: with the first face thrown at random.
name: dice
rules:
  dice: dice
  rolled: {use: dice, opening: roll}
starts: 50..100
games: 10
bots: [random, greedy, perfect, noisy, lookahead, nines, dice_replies, dice_repaired]
