"""Tool calls for small models, which a JSON schema constrains. Start with protocol.py."""
