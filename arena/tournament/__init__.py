"""Who plays whom, the referee, and the workers."""
