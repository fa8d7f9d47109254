"""Layers and networks, known by their shapes and parameters alone."""
