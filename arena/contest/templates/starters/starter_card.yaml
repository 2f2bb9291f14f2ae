# A strategy card. The first row that matches and has a legal move decides; with none, the move is random.
period: 9
advice:
  - {pile: 2, take: [2, 1]}     # when exactly 2 are left
  - {remainder: 4, take: 4}     # when dividing the pile by the period leaves 4
  - {remainder: 5, take: 5}
