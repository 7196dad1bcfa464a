"""Decides whether a motion was a free flight of enough turns, whatever sensor saw it."""
