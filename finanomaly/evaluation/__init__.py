"""How far a detector can be trusted: protocols, metrics, baselines and experiments."""
