"""Writes openapi.yaml to stdout. `make openapi` runs it."""

import sys

import orjson
import yaml

from ninelives.service.api.app import create_app
from ninelives.service.api.spec import document


def as_yaml() -> str:
    notice = "# Generated from the marshmallow schemas by `make openapi`. Do not edit.\n"
    plain = orjson.loads(orjson.dumps(document(create_app(None))))
    return notice + yaml.safe_dump(
        plain, sort_keys=False, allow_unicode=True, width=110, default_flow_style=None
    )


if __name__ == "__main__":
    sys.stdout.write(as_yaml())
