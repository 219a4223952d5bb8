"""Score sheets that people keep, read into results. `reading.py` has the steps in order."""
