"""The parts of the Statements page."""
