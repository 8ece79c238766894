"""The default detector: three lenses without labels, a tree ensemble with them."""
