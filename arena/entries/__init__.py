"""Turns folders, zips and course downloads into bots that are ready to run."""
