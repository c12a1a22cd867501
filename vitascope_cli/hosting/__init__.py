"""Running the services in this process."""
