"""Draws pages with pygame, and gets them onto a window or a panel."""
