"""Loading a user's own Python files, fingerprinting them, and reporting their errors."""
