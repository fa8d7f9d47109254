"""Exercises and self-check quizzes on convolution and CNNs."""
