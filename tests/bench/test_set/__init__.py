"""Held-out tasks. Do not read them or their traces: that would make them tuning tasks."""
