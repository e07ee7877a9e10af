"""Language models, embeddings and the Chroma index."""
