"""Times a loaded kernel: warm-up, samples, and taking disturbed samples again."""
