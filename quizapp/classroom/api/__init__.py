"""What only the REST API has: tokens, their pace, their own students and repeated requests."""
