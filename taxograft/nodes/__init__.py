"""The steps of the graphs. Each takes the run and the state, and returns what it changes in the state."""
