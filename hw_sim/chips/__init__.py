"""Register-level emulators, as strict as the chips that they stand in for."""
