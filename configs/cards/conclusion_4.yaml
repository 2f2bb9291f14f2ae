# The race paper's conclusion 4: with r odd, halve as before, but with key numbers k + 2 apart. It can lose.
period: k + 2
advice:
  - {leave: 0}
  - {take: remainder / 2}
