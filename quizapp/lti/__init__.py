"""LTI 1.3 as a tool speaks it. Knows neither the web framework nor the database."""
