"""The rules, the use cases, and the API, workers and commands that drive them."""
