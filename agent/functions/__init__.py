"""How a Python function becomes a tool: its types, its arguments and its metadata."""
