"""Every page and API route, in process, on a small and on a ten times larger course."""
