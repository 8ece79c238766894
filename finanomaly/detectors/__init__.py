"""The detector contract, the model file, and one method per module."""
