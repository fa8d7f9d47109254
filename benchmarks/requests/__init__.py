"""Every page, form and API route, in process, on a small and on a ten times larger input."""
