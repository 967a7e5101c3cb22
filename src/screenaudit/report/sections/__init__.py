"""One module for each part of the report. `report/documents/outline.py` puts them in order."""
