"""The downloads of course sites."""
