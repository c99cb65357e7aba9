import pytest

pytest.register_assert_rewrite("tests.libraries.programs")

from tests.libraries.programs import require  # noqa: E402


@pytest.fixture(scope="session")
def node():
    require("node", "npm")
