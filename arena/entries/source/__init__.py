"""From the bytes that were handed in to source that runs."""
