"""Rates, ratings and changes, all derived from the store."""
