"""Turns the files that people write into validated values."""
