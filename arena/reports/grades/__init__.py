"""The grades that a teacher hands out, as a table or in a course site's sheet."""
