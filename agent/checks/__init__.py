"""Structural checks on calls and answers. None of them changes the text of an answer."""
