"""Fixtures for all tests."""

from browser import browser, chromium, host
from firefox import firefox

__all__ = ["browser", "chromium", "firefox", "host"]
