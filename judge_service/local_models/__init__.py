"""Hosting distilled judges (students): `encoder/` classifiers and `generative` chat models."""
