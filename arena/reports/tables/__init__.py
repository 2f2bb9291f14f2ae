"""Tables for terminals, Markdown, spreadsheets and programs."""
