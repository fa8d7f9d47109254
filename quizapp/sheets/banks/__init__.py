"""Question banks: a group of variants for each task, to be marked by a learning platform."""
