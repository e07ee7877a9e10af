"""JSON and YAML: nested, or flat with the ids of parents or children."""
