"""The parts of the Firm page."""
