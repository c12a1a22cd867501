"""Channels, servers, credentials, retries and the typed client of the orchestrator."""
