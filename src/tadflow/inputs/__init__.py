"""Reading and checking users' files."""
