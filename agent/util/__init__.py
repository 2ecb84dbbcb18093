"""General-purpose helpers for text and HTTP."""
