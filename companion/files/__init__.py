"""The files that people read, write and share."""
