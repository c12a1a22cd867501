"""Faults planted at known steps of the starter suite's solutions, beside harmless look-alikes."""
