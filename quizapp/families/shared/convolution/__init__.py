"""A convolution's values: how a problem is drawn, stated, got wrong and worked through."""
