"""The score: its questions, marking a bot's answers, and comparing two bots."""
