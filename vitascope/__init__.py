"""Test a tool-using agent against a simulated world and a simulated user.

`vitascope.open` gives a `vitascope.client.Client`, which does what the command does. The other
public modules are `agent` (plug in an agent), `domain` (write tools), `signals` (write rules),
`rewards` (train on them) and the contracts in `v1`. Names that begin with an underscore are
private: they are what the services share, and `pyproject.toml` lists their layers.
"""

from typing import TYPE_CHECKING

from vitascope._core.version import __version__

__all__ = ["__version__", "open"]

if TYPE_CHECKING:
    from vitascope._opening import open
else:

    def __getattr__(name: str) -> object:
        """Import `open` on first use, so that an agent or a service does not pay for it."""
        if name != "open":
            raise AttributeError(f"module 'vitascope' has no attribute {name!r}")
        from vitascope._opening import open

        return open
