"""The process that runs one Python bot.

It cannot read Arena, so `players.host_script` packs these files, `game.positions` and `game.piles` into one script.
They use the standard library alone.
"""
