"""Polling the sensors during play."""
