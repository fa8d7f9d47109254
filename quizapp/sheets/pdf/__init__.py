"""PDF, set by Typst from `templates/sheets/`."""
