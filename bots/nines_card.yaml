# The die report's rule, as it states it: "always leave 9p or 9p + 4". It can lose.
period: 9
advice:
  - {leave: [0, 4]}
