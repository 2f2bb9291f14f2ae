"""Finds out who wins a game, and whether a strategy can lose."""
