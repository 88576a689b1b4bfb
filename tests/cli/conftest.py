"""Fixtures for all tests."""

from browser import browser, chromium

__all__ = ["browser", "chromium"]
