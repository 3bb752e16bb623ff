"""The few kinds of claim that the index can settle. Each is read from a sentence's shape, anchored on its names.

A wrong refutation costs more trust than a missed one, so a sentence whose shape is in doubt yields no finding.
The shapes are English.
"""
