"""The pieces of the Detector page."""
