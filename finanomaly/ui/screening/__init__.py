"""The parts of the Screening page."""
