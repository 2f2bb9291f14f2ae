"""The games themselves: pure values, no input or output."""
