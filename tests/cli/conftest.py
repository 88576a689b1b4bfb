"""Fixtures for all tests."""

import os

from browser import browser, chromium, host
from firefox import firefox

os.environ["FTEX_CACHE_DIR"] = ""  # test_cache.py names folders of its own

__all__ = ["browser", "chromium", "firefox", "host"]
