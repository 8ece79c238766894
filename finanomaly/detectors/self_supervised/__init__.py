"""One encoder that learns to rebuild every report and to classify the labelled ones."""
