"""The nodes of the extraction graph."""
