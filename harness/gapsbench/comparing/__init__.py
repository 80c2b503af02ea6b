"""The command `compare`: whether one variant is right, and whether it is faster than another."""
