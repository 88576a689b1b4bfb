"""Headless Chromium for testing pages, as the `browser` fixture, and a web host, as `host`.

FTEX_SCREENSHOTS names a folder that Browser.screenshot saves into.
"""

import base64
import functools
import http.server
import io
import os
import shutil
import threading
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
    # A new renderer for each page costs more than the page.
    "--process-per-site",
    "--disable-site-isolation-trials",
    "--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess",
    "--force-color-profile=srgb",
]


# Calls back once nothing is aria-busy and a frame has been drawn.
SETTLE = """const done = arguments[0];
const check = () => requestAnimationFrame(
    document.querySelector("[aria-busy=true]") ? check : () => setTimeout(done));
check();"""

START_OVER = """const filters = [...document.querySelectorAll("[type=search]")];
if (filters.some((filter) => filter.value)) return false;
document.activeElement.blur();
scrollTo(0, 0);
return dispatchEvent(new PopStateEvent("popstate"));"""

# What an element shows; neither a closed list's option nor #badges has a box of its own.
TEXT = """const e = document.querySelector(arguments[0]);
if (e.matches("option, #badges")) return e.textContent;
return e.checkVisibility({visibilityProperty: true}) ? e.innerText : "";"""


def url_of(page):
    """A page is a path, or already a URL."""
    return page if str(page).startswith("http:") else Path(page).resolve().as_uri()


def wait_for(condition):
    """Waits until a function of no arguments returns something true, and returns that."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "the browser never got there"
        time.sleep(0.02)
    return result


def canvas_pixels(url):
    """The RGBA of all that a canvas has drawn, without the empty margin."""
    canvas = Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))
    return np.array(canvas.crop(canvas.getbbox())).astype(int)


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, page, dark=False, address="", width=1280, height=800, reuse=False):
        """Loads a page, and waits until its script has cleared or never set aria-busy.

        With `reuse`, a page that is open already is only given the address, unless it was typed in.
        """
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
        self.set_size(width, height)
        if self.driver.current_url.partition("#")[0] != url_of(page):
            self.driver.get(url_of(page) + address)
        else:
            self.evaluate("history.pushState(null, '', arguments[0])", address or "#")
            if not (reuse and self.driver.execute_script(START_OVER)):
                self.driver.refresh()
        self.settle()

    def set_size(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def resize(self, width, height=800):
        self.set_size(width, height)
        self.settle()

    def after_hashchange(self, statement):
        self.driver.execute_async_script(
            f"addEventListener('hashchange', () => arguments[0](), {{once: true}}); {statement}"
        )
        self.settle()

    def follow(self, address):
        """As typing another address does, in a page that is open."""
        self.after_hashchange(f"location.hash = {address!r}")

    def back(self):
        self.after_hashchange("history.back()")

    @property
    def address(self):
        return self.evaluate("location.hash")

    def reload(self):
        self.driver.refresh()
        self.settle()

    def settle(self):
        self.driver.execute_async_script(SETTLE)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def find_all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def text(self, selector):
        """What an element shows, with single spaces."""
        return " ".join(self.driver.execute_script(TEXT, selector).split())

    def texts(self, selector):
        """The text of each element that matches and is not hidden, on screen or not."""
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => !e.closest('[hidden]'))"
        return self.evaluate(f"{shown}.map(e => e.textContent)", selector)

    def is_whole_on_screen(self, selector):
        """Whether every element that matches lies within the window."""
        boxes = "[...document.querySelectorAll(arguments[0])].map(e => e.getBoundingClientRect())"
        inside = "b.left >= 0 && b.top >= 0 && b.bottom <= innerHeight + 0.5"
        width = "document.documentElement.clientWidth"
        return self.evaluate(f"{boxes}.every(b => {inside} && b.right <= {width} + 0.5)", selector)

    def is_uncovered(self, selector):
        """Whether a click on the middle of each shown element that matches would reach it."""
        return self.evaluate(
            """[...document.querySelectorAll(arguments[0])].filter(e => e.offsetParent).every(e => {
                const box = e.getBoundingClientRect();
                return e.contains(
                    document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
            })""",
            selector,
        )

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

    def step_through(self, expression):
        """Chooses each row of a report's list, and gives what an expression then is."""
        return self.driver.execute_async_script(
            f"""const done = arguments[0], values = [];
            for (const link of document.querySelectorAll("#list a")) {{
                link.click();
                do await new Promise(requestAnimationFrame);
                while (document.querySelector("[aria-busy=true]"));
                values.push({expression});
            }}
            done(values);"""
        )

    def point(self, selector, x, y):
        """Moves the pointer to an offset from an element's middle."""
        self.actions().move_to_element_with_offset(self.find(selector), x, y).perform()
        self.settle()

    def drag(self, selector, x, y):
        self.actions().drag_and_drop_by_offset(self.find(selector), x, y).perform()
        self.settle()

    def go_to(self, x, y):
        """Pins a texel, and returns the readout."""
        field = "Object.assign(document.querySelector('#go-to'), {value: arguments[0]})"
        self.evaluate(f"{field}.focus()", f"{x},{y}")
        self.press(ENTER)
        return self.text("#readout")

    def drawn(self, figure="#first"):
        return canvas_pixels(
            self.evaluate(f"document.querySelector('{figure} canvas').toDataURL()")
        )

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


class CachingHandler(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """Gives the URL of a test's file on a server that lets browsers keep all for an hour."""
    root = tmp_path_factory.getbasetemp()
    handler = functools.partial(CachingHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield lambda path: f"http://127.0.0.1:{server.server_port}/{path.relative_to(root)}"
        server.shutdown()
