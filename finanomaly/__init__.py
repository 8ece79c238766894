"""Screen company financial statements and see which firms to review, and why."""
