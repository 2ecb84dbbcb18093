"""Everything between the loop and the model server. Start with pipeline.py."""
