"""From the files people write to validated values."""
