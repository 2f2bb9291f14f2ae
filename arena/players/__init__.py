"""Finding bots, and running them where they can do no harm."""
