"""Ways to pass or drop a candidate, behind one protocol."""
