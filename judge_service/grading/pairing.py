"""Bipartite matching of what is wanted with what was found, such as order lines."""

from collections import Counter
from collections.abc import Mapping, Sequence

_Pair = tuple[int, int]


def misfits(
    wanted: Sequence[int], found: Sequence[int], faults: Mapping[_Pair, int]
) -> list[_Pair]:
    """Match as many units as possible without faults, and return the faulty pairs that remain.

    `wanted` and `found` are quantities, and a pair is a position in each. Greedy matching will not
    do: an order that suits two required ones may be needed for the second.
    """
    needed, spare = list(wanted), list(found)
    shared: Counter[_Pair] = Counter()

    def serve(taker: int, most: int, seen: set[int]) -> int:
        """Give `taker` up to `most` units, moving other takers to other sources if need be."""
        for source in range(len(found)):
            if faults[taker, source] or source in seen:
                continue
            seen.add(source)
            units = min(most, spare[source])
            spare[source] -= units
            for other in range(len(wanted)):
                if not units and (held := shared[other, source]):
                    units = serve(other, min(most, held), seen)
                    shared[other, source] -= units
            if units:
                shared[taker, source] += units
                return units
        return 0

    for taker in range(len(wanted)):
        while needed[taker] and (units := serve(taker, needed[taker], set())):
            needed[taker] -= units
    left = []
    for taker, source in sorted(faults, key=faults.__getitem__):
        if units := min(needed[taker], spare[source]):
            needed[taker] -= units
            spare[source] -= units
            left.append((taker, source))
    return left
