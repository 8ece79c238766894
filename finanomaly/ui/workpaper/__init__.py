"""The parts of the Workpaper page."""
