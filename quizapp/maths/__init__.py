"""The exact reference solver. It knows nothing of tasks."""
