"""Checking an answer against the code."""
