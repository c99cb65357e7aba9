"""The marshmallow schemas: they validate requests and generate openapi.yaml."""
