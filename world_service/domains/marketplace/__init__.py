"""What delivery, in-store and travel share: one world, one order lifecycle and eight tools."""
