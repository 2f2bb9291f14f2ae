"""Class lists, and whose entry is whose."""
