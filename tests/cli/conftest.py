"""Fixtures for all tests."""

import os

import pytest
from browser import browser, chromium, host
from firefox import firefox
from tools import SANITIZED

os.environ["FTEX_CACHE_DIR"] = ""  # test_cache.py names folders of its own

__all__ = ["browser", "chromium", "firefox", "host"]


def pytest_collection_modifyitems(items):
    """The sanitizers watch C. These tests spend their time elsewhere, on paths that others take."""
    for item in items if SANITIZED else []:
        if {"chromium", "firefox"} & set(item.fixturenames) or item.path.stem == "test_detection":
            item.add_marker(pytest.mark.skip("not under a sanitizer"))
