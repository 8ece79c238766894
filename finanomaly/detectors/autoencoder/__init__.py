"""A bottleneck network: what it rebuilds badly is an unusual combination."""
