# For the die game: the report's induction step.
period: 9
advice:
  - {pile: 2, last: 2, take: 1}
  - {remainder: 6, last: 3, take: 6}
  - {remainder: 5, last: 4, take: 5}
  - {remainder: 4, last: 5, take: 4}
  - {remainder: 3, last: 6, take: 3}
  - {remainder: 8, last: 1, take: 4}
  - {remainder: 7, last: 2, take: 3}
  - {remainder: 3, last: 1, take: 3}
  - {remainder: 2, last: 2, take: 2}
  - {remainder: 8, last: 5, take: 4}
  - {remainder: 7, last: 6, take: 3}
