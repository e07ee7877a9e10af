"""The default validator: small logistic models over signals from words, embeddings and the language model."""
