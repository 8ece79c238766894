"""A bidirectional LSTM with attention over periods and a gate over indicators."""
