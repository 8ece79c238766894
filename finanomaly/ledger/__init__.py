"""Screening a general ledger: which entries have a rare value, or a rare combination of values."""
