"""A host as docs/operations.md describes it: the Procfile under honcho, behind nginx."""

import os
import re
import shutil
import sys
from contextlib import suppress

import httpx
import pytest

from tests.support.client import HTTP
from tests.support.processes import Process, clean_environ, free_port
from tests.support.waiting import wait_until


def documented_settings(page):
    return dict(
        each.split("=", 1)
        for each in re.findall(r"\b[A-Z_]+=\S+", " ".join(re.findall(r"config:set .*", page)))
    )


def wait_until_ready(process, url):
    def is_ready():
        assert process.popen.poll() is None, process.output
        with suppress(httpx.TransportError):
            return HTTP.get(f"{url}/readyz", timeout=2).is_success

    wait_until(is_ready, url, 120)


class Procfile(Process):
    def __init__(self, stack, repository, venv, settings):
        self.port = free_port()
        environ = clean_environ(**settings, PATH=f"{venv / 'bin'}:{os.defpath}")
        # As written it listens on every address, and a test keeps to loopback.
        procfile = venv.parent / "Procfile"
        procfile.write_text((repository / "Procfile").read_text().replace("0.0.0.0", "127.0.0.1"))
        command = [sys.executable, "-m", "honcho", "-f", procfile, "start", "--port", self.port]
        super().__init__(command, venv.parent / "honcho.log", environ, repository)
        stack.callback(self.kill)
        wait_until_ready(self, f"http://127.0.0.1:{self.port}")


class Nginx(Process):
    """Runs the page's sample, with only its addresses and certificate changed."""

    def __init__(self, folder, stack, page, pem, upstream_port):
        if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
        folder.mkdir()
        port, sample = free_port(), re.search(r"```nginx\n(.*?)```", page, re.DOTALL)[1]
        for old, new in {
            r":800\d": f":{upstream_port}",
            r"listen 443": f"listen 127.0.0.1:{port}",
            r"/etc/ssl/\S+(?=;)": str(pem),
        }.items():
            sample, count = re.subn(old, new, sample)
            assert count, old
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
        (folder / "conf").write_text(
            f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}\n"
            f"http {{ access_log off; {paths}\n{sample}}}\n"
        )
        super().__init__([program, "-e", "stderr", "-c", folder / "conf"], folder / "log")
        stack.callback(self.kill)
        self.url = f"https://127.0.0.1:{port}"
        wait_until_ready(self, self.url)
