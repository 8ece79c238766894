"""Files to a Panel."""
