"""Why an entry cannot be read or built, by code."""

TEMPLATES: dict[str, str] = {}
