"""What notes need of an Ask: the check, a record to be served in, and a model to be brought up to date."""
