"""The `cluster` detector: TwoStep picks the clusters, K-means refines them."""
