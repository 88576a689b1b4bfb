"""Headless Chromium for testing pages, as the `browser` fixture.

FTEX_SCREENSHOTS names a folder that Browser.screenshot saves into.
"""

import io
import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
except ImportError:
    webdriver = None

# WebDriver's codes for the keys that type no character.
TAB, ENTER, SHIFT, ESCAPE = "\ue004", "\ue007", "\ue008", "\ue00c"
END, HOME, LEFT, UP, RIGHT, DOWN = map(chr, range(0xE010, 0xE016))

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--force-color-profile=srgb",
    "--window-size=1400,950",
]


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, dark=False):
        """Loads a file, and waits until its script has cleared or never set aria-busy."""
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
        self.driver.get("about:blank")
        self.driver.get(Path(path).resolve().as_uri())
        self.settle()

    def wait(self, condition):
        """Waits until a function of no arguments returns something true, and returns that."""
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline, "the page never got there"
            time.sleep(0.02)
        return result

    def settle(self):
        """Waits until nothing is aria-busy and a frame has been drawn."""
        self.wait(lambda: not self.find_all("[aria-busy=true]"))
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def find_all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def evaluate(self, expression, *args):
        return self.driver.execute_script(f"return {expression}", *args)

    def actions(self):
        return webdriver.ActionChains(self.driver, duration=0)

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, *keys):
        """Types into whatever has the focus."""
        self.actions().send_keys(*keys).perform()
        self.settle()

    def turn_wheel(self, selector, x, y, pixels):
        """Scrolls with the pointer at an offset from an element's middle."""
        actions = self.actions()
        actions.w3c_actions.wheel_action.scroll(x, y, 0, pixels, origin=self.find(selector))
        actions.perform()

    def pixels(self, selector):
        """What an element looks like on screen: height x width x 3."""
        return np.array(
            Image.open(io.BytesIO(self.find(selector).screenshot_as_png)).convert("RGB")
        )

    def screenshot(self, name):
        if folder := os.environ.get("FTEX_SCREENSHOTS"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            self.driver.save_screenshot(f"{folder}/{name}.png")

    def complaints(self):
        """The console's errors and warnings since the last call. A blocked request is one."""
        entries = self.driver.get_log("browser")
        return [entry["message"] for entry in entries if entry["level"] in ("SEVERE", "WARNING")]


@pytest.fixture(scope="session")
def chromium():
    program, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    if not (webdriver and program and driver_program):
        pytest.skip("needs selenium, chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(driver_program), options=options) as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    """Fails the test if the console shows an error or a warning."""
    opened = Browser(chromium)
    yield opened
    assert opened.complaints() == []
