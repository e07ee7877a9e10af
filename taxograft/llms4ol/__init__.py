"""The adapter for the LLMs4OL 2026 challenge: its records, and what serves them alone."""
