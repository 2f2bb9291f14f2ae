"""Starts, confines and meters a process. It knows nothing of games."""
