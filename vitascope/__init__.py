"""What Vitascope's services share.

The public Python API is `vitascope.domain`, `vitascope.agent`, `vitascope.client` and the
contracts in `vitascope.v1`. Names that begin with an underscore are private.
"""

__version__ = "0.1.0"
