"""Games as arrays, so that the referee can advance many at once."""
