"""One file a peer: what to install, and how to import it."""
