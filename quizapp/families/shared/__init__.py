"""What families are built from. Each module here serves many; each package holds one topic."""
