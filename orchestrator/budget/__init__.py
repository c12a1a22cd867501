"""A limit on cost: the ledger that decides, and each trial's tab in it."""
