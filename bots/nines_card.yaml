# For the die game: the die report's rule, leave 9p or 9p + 4, as a card. It can lose.
period: 9
advice:
  - {leave: [0, 4]}
