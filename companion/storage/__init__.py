"""Saved games, spins and preferences, in SQLite."""
