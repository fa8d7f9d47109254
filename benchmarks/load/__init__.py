"""A lecture hall against `quizapp serve` with its default settings, on loopback."""
