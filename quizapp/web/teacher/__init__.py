"""Pages for running a course."""
