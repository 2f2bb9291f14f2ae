"""Why a bot did not load, or forfeited a game, by code."""

TEMPLATES: dict[str, str] = {}
