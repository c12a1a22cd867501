"""However a provider adds up its tokens, each is counted once."""

from hypothesis import assume, given
from hypothesis import strategies as st

from vitascope._core.tokens import Tokens

COUNTS = st.integers(0, 50)


@given(st.integers(1, 50), COUNTS, COUNTS, COUNTS, COUNTS, st.booleans(), st.booleans())
def test_the_total_tells_what_was_left_out(
    fresh, words, read, written, thought, cache_apart, reasoning_apart
):
    cache = read + written
    assume(cache != thought)  # Otherwise the total cannot tell which of them is missing.
    sent, made = fresh + cache * (not cache_apart), words + thought * (not reasoning_apart)
    found = Tokens(sent, made, read, written, thought).counted_once(fresh + cache + words + thought)
    assert found == Tokens(fresh + cache, words + thought, read, written, thought)
