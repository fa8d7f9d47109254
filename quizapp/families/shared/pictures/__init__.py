"""What kernels do to pictures: effects on a scene, and responses to small patterns."""
