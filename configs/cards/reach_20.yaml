# The race paper's key numbers for the race to 20.
goal: 20
advice:
  - {reach: [4, 8, 12, 16, 20]}
