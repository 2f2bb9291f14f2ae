"""What follows from the games and from the solver: standings, verdicts and examples."""
