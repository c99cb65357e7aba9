import pytest

from tests.libraries.programs import require


@pytest.fixture(scope="session")
def node():
    require("node", "npm")
