"""Pure functions on results: rates, intervals, comparisons and gates."""
