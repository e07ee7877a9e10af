"""The local review page and the review sheet."""
