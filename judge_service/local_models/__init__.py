"""Distilled judges that the judge service hosts itself."""
