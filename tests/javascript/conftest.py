import os
import shutil

import pytest


@pytest.fixture(scope="session", autouse=True)
def _node():
    if not (shutil.which("node") and shutil.which("npm")):
        missing = "the JavaScript library's tests need Node.js 20 or later, with npm"
        if os.environ.get("CI"):
            pytest.fail(missing, pytrace=False)
        pytest.skip(missing)
