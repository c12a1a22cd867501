"""What Vitascope's services share.

The public Python API is `__version__` and the generated contracts in `vitascope.v1`. Modules whose
names begin with an underscore are private and may change in any release.
"""

__version__ = "0.1.0"
