"""What each command does, as async functions. `vitascope.client` makes them its methods."""
