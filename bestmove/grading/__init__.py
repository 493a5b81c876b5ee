"""Measures how well a network plays."""
