"""The switches, presets and operations that variants/ declares, and the variants made of them."""
