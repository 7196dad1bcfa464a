"""Simulated hardware: spinner physics, register-level chips, pins and faults. Headless."""
