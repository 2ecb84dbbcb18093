"""Short programs built on the public API. Run one with `python -m agent.examples.NAME`."""
