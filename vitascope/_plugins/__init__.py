"""A user's own Python files: loading, fingerprinting and running them, and reporting errors."""
