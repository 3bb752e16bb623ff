"""Notes: answers that a repository keeps about itself, as Markdown in .ctxe/notes/."""
