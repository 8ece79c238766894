"""Data checks: what is wrong with a file, as opposed to odd about a firm."""
