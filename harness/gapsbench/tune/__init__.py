"""The command `tune`: a search of the switches for the fastest variant on this machine."""
