"""Whole jobs, shared by the commands and by `arena.run`, `arena.load`, `arena.solve` and `arena.verify`."""
