"""What the teacher hands out."""
