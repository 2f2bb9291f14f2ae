# The race paper's example, with 1 to 19 and no repeats. A key number is barred only by a move as long as the gap.
goal: 65
advice:
  - {reach: [5, 25, 45, 65]}
  - {take: last / 2}
