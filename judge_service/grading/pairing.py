"""Sharing out what was bought among the orders that require it."""

from collections import Counter
from collections.abc import Mapping, Sequence

_Pair = tuple[int, int]


def misfits(
    wanted: Sequence[int], found: Sequence[int], faults: Mapping[_Pair, int]
) -> list[_Pair]:
    """The pairs with faults that remain when as many units as possible are paired without any.

    `wanted` and `found` are quantities, and a pair is a position in each. The first fit will not
    do: an order that suits two required ones may be needed for the second.
    """
    needed, spare = list(wanted), list(found)
    shared: Counter[_Pair] = Counter()

    def serve(taker: int, most: int, seen: set[int]) -> int:
        """Gives it up to `most` units, taking them from others who can be served elsewhere."""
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
