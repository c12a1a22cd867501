"""Messages and stubs generated from `protos/vitascope/v1` by `make stubs`."""
