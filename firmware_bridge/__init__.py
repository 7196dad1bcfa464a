"""Chips and pins to timed samples to judged spins. It knows nothing of cards or players."""
