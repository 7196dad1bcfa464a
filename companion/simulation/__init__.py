"""The virtual table and the self-playing demo: the only product code that sees a true angle."""
