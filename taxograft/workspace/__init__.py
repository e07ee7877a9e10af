"""Runs, proposals and decisions on disk."""
