# For the die game: wins whenever that can be done.
# Divide the pile by 9, find the row of the remainder, and play its first legal move.
period: 9
advice:
  - {remainder: 1, take: [1, 5]}
  - {remainder: 2, take: [2, 3, 1]}
  - {remainder: 3, take: 3}
  - {remainder: 4, take: 4}
  - {remainder: 5, take: 5}
  - {remainder: 6, take: [3, 6]}
  - {remainder: 7, take: [2, 3]}
  - {remainder: 8, take: 4}
