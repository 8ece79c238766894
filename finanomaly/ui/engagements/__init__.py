"""The pieces of the Engagements page."""
