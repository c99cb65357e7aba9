"""The JavaScript client library, which docs/javascript.md describes."""
