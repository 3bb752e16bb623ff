"""Finding what the repository's prose says that the code no longer bears out. No model is used."""
