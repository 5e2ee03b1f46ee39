"""Whether a collector keeps all that it acknowledged, whatever happens to it."""
