# For races: the race paper's conclusions 1 and 2, as a card.
# The key numbers are k + 1 apart, counting back from the goal.
period: k + 1
advice:
  - {leave: 0}
