"""Every prompt."""
