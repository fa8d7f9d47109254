"""What a task is made of, and how an answer to it is read and graded."""
