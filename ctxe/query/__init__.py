"""Every way of reading the index, once: targets, ranking, packing and fitting."""
