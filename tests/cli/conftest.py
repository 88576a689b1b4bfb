"""Fixtures for all tests."""

from browser import browser, chromium
from firefox import firefox

__all__ = ["browser", "chromium", "firefox"]
