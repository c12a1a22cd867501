"""The `vitascope` command, and the stack that hosts the services. Private."""
