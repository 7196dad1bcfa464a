"""Pictures, as functions that paint on a canvas. Nothing here imports pygame."""
