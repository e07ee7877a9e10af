"""The nodes of the placement graph, and how a term's parent is chosen."""
