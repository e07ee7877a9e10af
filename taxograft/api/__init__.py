"""The functions that Python users call; each runs a compiled graph or applies its results."""
