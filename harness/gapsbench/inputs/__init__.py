"""The inputs of an operation: their types and records, from a seed or from a user's case file."""
