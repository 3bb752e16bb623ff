"""Reading what a run printed: which lines tell most, and which statements wrote them."""
