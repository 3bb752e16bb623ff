"""What a newcomer needs to know of a repository, from the index alone. Each item has its place."""
