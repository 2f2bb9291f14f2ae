# The race paper's reply in the race to 20: 4 minus their move.
advice:
  - {take: 4 - last}
