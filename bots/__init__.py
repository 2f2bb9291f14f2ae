"""The bundled bots. Each is one file, and loads exactly as an entry does."""
