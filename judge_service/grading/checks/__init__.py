"""Criteria that carry checks. Code decides them, and asks about free language where it must."""
