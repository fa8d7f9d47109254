"""How practice adapts, as pure functions: where a learner stands, and what comes next."""
