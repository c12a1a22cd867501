"""Sheets for labellers: writing them, and taking them back."""
