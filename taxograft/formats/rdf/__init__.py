"""SKOS, RDFS and OWL, in Turtle, N-Triples, RDF/XML and JSON-LD."""
