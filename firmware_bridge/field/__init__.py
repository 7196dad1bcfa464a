"""Reading both spinners from the loops that their magnets draw in one three-axis sensor."""
