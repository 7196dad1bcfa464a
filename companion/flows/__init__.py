"""The conversation with the family. Each flow is a generator that yields pages."""
