"""Asks a bot for its moves."""
