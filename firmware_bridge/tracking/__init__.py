"""Streaming trackers: samples in, judged spins out."""
