"""Scores to thresholds, reasons and breakdowns."""
