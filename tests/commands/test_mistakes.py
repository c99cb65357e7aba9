"""A mistake at start gets one clear line, and never a traceback."""

import re
import socket

import pytest

from ninelives.service.settings import VARIABLES, CannotStart, read_settings, unknown_variables
from tests.support.processes import SIGNING_KEY, clean_environ, free_port, ninelives


@pytest.fixture
def fails(tmp_path):
    def run(*arguments, **environ):
        done = ninelives(*arguments, environ=clean_environ(**{"PORT": 0} | environ), cwd=tmp_path)
        assert (done.returncode, done.stdout) == (1, "")
        (line,) = done.stderr.splitlines()
        return line

    return run


def test_a_port_in_use(fails):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is in use" in fails("serve", "--port", port)
        assert f"Port {port} " in fails(
            "web", PORT=port, REDIS_URL="redis://127.0.0.1:1", NINELIVES_SIGNING_KEY=SIGNING_KEY
        )


@pytest.mark.parametrize("command", [["serve"], ["keys", "list"]])
@pytest.mark.slow
def test_an_unreachable_redis_is_named_without_its_password(fails, command):
    port = free_port()
    line = fails(*command, REDIS_URL=f"redis://:hunter2@127.0.0.1:{port}", NINELIVES_SIGNING_KEY=SIGNING_KEY)
    assert f"Redis at 127.0.0.1:{port} is not answering" in line
    assert "hunter2" not in line


@pytest.mark.parametrize("command", ["web", "worker"])
@pytest.mark.slow
def test_web_and_worker_say_how_to_get_a_signing_key(fails, command):
    assert "`ninelives signing-key`" in fails(command, REDIS_URL="redis://127.0.0.1:1")
    assert "REDIS_URL is not set" in fails(command, NINELIVES_SIGNING_KEY=ninelives("signing-key").stdout)


def test_a_bad_setting(fails):
    assert (
        fails("serve", NINELIVES_PARTITIONS="lots")
        == "Error: NINELIVES_PARTITIONS must be a whole number from 1 to 1024, not 'lots'."
    )
    assert "PORT must be a whole number" in fails("serve", PORT="http")
    assert "NINELIVES_REDIS_SERVER must be" in fails("serve", NINELIVES_REDIS_SERVER="/bin/true")


def test_a_data_folder_that_cannot_be_used(fails, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be used" in fails("serve", "--data-dir", "file")


def test_a_data_folder_that_a_later_redis_wrote(fails, tmp_path):
    (tmp_path / "redis-server.json").write_text('{"family": "redis", "version": [99, 0]}')
    assert "needs redis 99.0 or later" in fails("serve", "--data-dir", tmp_path)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("REDIS_URL", "http://:hunter2@localhost"),
        ("REDIS_URL", "redis://:hunter2@localhost:port"),
        ("REDIS_URL", "redis://:hunter2/@localhost"),
        ("NINELIVES_SIGNING_KEY", "hunter2"),
        ("NINELIVES_RATE_LIMITS", "maybe"),
        ("NINELIVES_CORS_ORIGINS", "app.example"),
        ("NINELIVES_ARCHIVE_URL", "ftp://archive"),
        ("NINELIVES_TRUSTED_PROXIES", "-1"),
    ],
)
def test_each_kind_of_setting_is_checked_and_no_secret_is_repeated(variable, value):
    with pytest.raises(CannotStart, match=f"^{variable} ") as refusal:
        read_settings({variable: value})
    assert "hunter2" not in str(refusal.value)


def test_a_mistyped_setting_gets_a_suggestion():
    (warning,) = unknown_variables({"NINELIVES_RATE_LIMIT": "off", "NINELIVES_PARTITIONS": "2"})
    assert "Did you mean NINELIVES_RATE_LIMITS?" in warning


def test_the_operations_page_lists_every_setting_with_its_default(request):
    page = (request.config.rootpath / "docs/operations.md").read_text()
    rows = dict(re.findall(r"^\| `(\w+)` \| ([^|]*?) ?\|", page, re.MULTILINE))
    for variable, setting in VARIABLES.items():
        default = rows[variable].strip("`").replace(",", "")
        assert getattr(read_settings({variable: default}), setting.name) == setting.default, variable
