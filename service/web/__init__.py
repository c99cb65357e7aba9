"""The browser client's static files."""
