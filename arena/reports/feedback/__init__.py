"""What a bot's author is told."""
