"""The play loop's parts: pages, input, the match and the table that flows act on."""
