# For the race without repeats: the race paper's conclusion 3, as a card.
# Go to the key number, or where that move is barred, half the way to it.
period: k + 1
advice:
  - {leave: 0}
  - {take: remainder / 2}
