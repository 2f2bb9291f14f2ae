"""Everything that people read: tables, words, pictures and the page."""
