# The die report's opening at 7. If the opponent then takes 1, nothing can follow.
advice:
  - {pile: 7, take: 5}
