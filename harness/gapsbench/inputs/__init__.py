"""Makes the inputs of an operation, from a seed or from a user's case file, and packs them."""
