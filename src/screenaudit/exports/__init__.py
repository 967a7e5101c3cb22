"""Reading the tables that users export or type."""
