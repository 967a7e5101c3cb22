"""One module for each part of the report. `report/outline.py` puts them in order."""
