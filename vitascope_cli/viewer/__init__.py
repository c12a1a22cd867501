"""The web viewer. It renders on the server, and reads only through the orchestrator's RPCs."""
