"""Turns the bytes that were handed in into source that runs."""
