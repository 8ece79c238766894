"""What the neural detectors share. Only `backend`, `network` and `loop` load TensorFlow."""
