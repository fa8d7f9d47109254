"""Pages for anyone who practises."""
