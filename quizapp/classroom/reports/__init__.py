"""What a teacher reads about a whole course: skills, mistakes and grades."""
