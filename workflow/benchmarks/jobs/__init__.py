"""One file a family of tasks, with their cases and every library's entries."""
