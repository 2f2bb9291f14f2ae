# The second player's replies in the die report's worked analyses of 9 and 18.
advice:
  - {pile: 17, take: 4}
  - {pile: 16, take: 3}
  - {pile: 15, take: 6}
  - {pile: 14, take: 5}
  - {pile: 13, take: 4}
  - {pile: 12, last: 6, take: 3}
  - {pile: 12, last: 1, take: 4}
  - {pile: 11, take: 3}
  - {pile: 8, take: 4}
  - {pile: 7, last: 1, take: 4}
  - {pile: 7, take: 3}
  - {pile: 6, last: 3, take: 6}
  - {pile: 6, last: 2, take: 3}
  - {pile: 5, take: 5}
  - {pile: 4, take: 4}
  - {pile: 3, take: 3}
  - {pile: 2, take: [2, 1]}
  - {pile: 1, take: 1}
