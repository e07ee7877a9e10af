"""Where names come from. A source only suggests: a name, a parent or none, and its evidence."""
