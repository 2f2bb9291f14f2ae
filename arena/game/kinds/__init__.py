"""The kinds of `Game`. Only `game` and `config` import them: all other code asks the game."""
