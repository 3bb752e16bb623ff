"""Files, locks, processes and terminals, and the errors that every layer raises."""
