"""One module per step of the graphs, and the state that they share."""
