"""Tasks that may be read and tuned on."""
