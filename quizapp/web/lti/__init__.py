"""The addresses that an LMS talks to."""
