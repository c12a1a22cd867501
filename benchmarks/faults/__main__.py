"""Break models, processes and stores, and check docs/reference/failure-handling.md."""

import argparse
import asyncio
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

_PARTS_AT_ONCE = 2


def main() -> None:
    sys.path[0] = str(Path(__file__).parents[1])  # It is run as a folder, like the other scripts.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # Started in a shell's background, it would pass on to its runs that Ctrl-C is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    from faults import model_faults, stops, stores
    from faults.campaign import LONG, SHORT, Campaign

    parts = {
        "table": model_faults.each_fault,
        "mixed": model_faults.all_at_once,
        "outages": model_faults.outages,
        "kills": stops.kills,
        "ctrl-c": stops.interrupts,
        "stores": stores.troubles,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    parser.add_argument("--short", action="store_true", help="as in the tests")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    left = iter(options.only)

    async def lane(campaign: Campaign) -> None:
        for name in left:
            started = time.monotonic()
            summary = await parts[name](campaign)
            print(f"{name:8}{time.monotonic() - started:4.0f} s  {summary}", flush=True)

    async def carry_out(campaign: Campaign) -> None:
        await asyncio.gather(*(lane(campaign) for _ in range(_PARTS_AT_ONCE)))

    with tempfile.TemporaryDirectory() as folder:
        campaign = Campaign(Path(folder), SHORT if options.short else LONG, options.seed)
        asyncio.run(carry_out(campaign))
    print(f"{campaign.broken} of {campaign.checks} checks failed")
    sys.exit(bool(campaign.broken))


if __name__ == "__main__":
    main()
