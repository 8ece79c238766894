"""A Panel to ratios, their history and their peer scores."""
