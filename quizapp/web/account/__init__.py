"""Pages for signing in, joining and managing an account."""
