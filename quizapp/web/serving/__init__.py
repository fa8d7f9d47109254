"""The processes of `quizapp serve`: a small supervisor, and a web worker for each core."""
