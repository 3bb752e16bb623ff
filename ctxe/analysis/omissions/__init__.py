"""What a change forgot: the files that it left alone, and probably should not have."""
