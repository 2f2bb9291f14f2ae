"""The bundled games with several piles. Each file is also an example of a game of one's own."""
