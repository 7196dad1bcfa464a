"""Recordings as CSV."""
