"""From a file to a table with units and roles; combining, editing and screening tables."""
