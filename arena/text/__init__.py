"""Sentences in either language, and what can be wrong with a bot."""
