"""Measures kverdict beside its peers."""
