"""The checks that a batch of outputs must pass before its time is kept."""
