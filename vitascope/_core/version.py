"""The version of Vitascope."""

__version__ = "0.1.0"
