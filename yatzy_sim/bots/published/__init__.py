"""Strategies that others have published, each made for one game's boxes."""
