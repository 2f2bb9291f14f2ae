"""Rules, games, verdicts and scores as sentences."""
