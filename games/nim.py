def pile_moves(pile: int) -> range:
    """Take any number of counters from one pile."""
    return range(pile)
