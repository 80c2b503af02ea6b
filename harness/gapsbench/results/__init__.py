"""The format of stored results, and the folders that hold them."""
