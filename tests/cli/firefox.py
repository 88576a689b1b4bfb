"""Headless Firefox, as the `firefox` fixture.

Debian has no geckodriver, so this speaks to Firefox's own Marionette server: each message is its
length, a colon and JSON.
"""

import json
import os
import shutil
import socket
import subprocess

import pytest
from browser import url_of, wait_for

PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes into the profile
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()  # its greeting
        self.call("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def evaluate(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def open(self, page, address=""):
        self.call("Navigate", url=url_of(page) + address)
        self.settle()

    def settle(self):
        wait_for(lambda: self.evaluate("!document.querySelector('[aria-busy=true]')"))

    def press(self, keys):
        actions = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def text(self, selector):
        return self.evaluate(f"document.querySelector('{selector}').textContent")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs firefox-esr")
    profile = tmp_path_factory.mktemp("firefox")
    lines = [f"user_pref({json.dumps(item)[1:-1]});\n" for item in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    with subprocess.Popen(
        [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
        env={**os.environ, "HOME": str(profile)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = int(wait_for(lambda: announced.exists() and announced.read_text().strip()))
            with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
