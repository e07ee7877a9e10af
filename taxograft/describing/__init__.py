"""Draft what a new concept lacks beside its neighbours, and check the drafts."""
