"""How filters are learned: a gradient's way back through one layer."""
