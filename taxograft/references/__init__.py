"""Another vocabulary of the same field: which of its concepts are ours, and which we lack."""
