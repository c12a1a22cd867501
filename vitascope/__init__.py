"""What Vitascope's services share.

The public Python API is `vitascope.domain`, `vitascope.agent` and the generated contracts in
`vitascope.v1`. Names that begin with an underscore are private and may change in any release.
"""

__version__ = "0.1.0"
