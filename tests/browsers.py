"""Chromium and Firefox as the system has them, driven by Playwright."""

import os
import shutil
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.support import tool

# This name leads to 127.0.0.1. Unlike localhost, a browser trusts it no more than a
# classroom's server.
CLASSROOM = "classroom.test"

_FIREFOX_PREFERENCES = {"network.dns.localDomains": CLASSROOM, "network.proxy.type": 0}
_CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1",
]


def launch(playwright):
    name = os.environ.get("HANOI_TEST_BROWSER", "chromium")
    if name == "firefox":
        return _launch_firefox(playwright.firefox)
    assert name == "chromium", "HANOI_TEST_BROWSER must be chromium or firefox"
    # The shell has no window of its own to draw, so a page costs it a third as much.
    program = shutil.which("chromium-headless-shell") or tool("chromium")
    return playwright.chromium.launch(executable_path=program, args=_CHROMIUM_ARGUMENTS)


@contextmanager
def new_context(browser, **options):
    """Takes the options of Playwright's own, in either browser."""
    with ExitStack() as stack:
        if browser.browser_type.name != "chromium":
            # A stock Firefox takes these two only as preferences, when it starts.
            preferences = {}
            if options.pop("color_scheme", None) == "dark":
                preferences["layout.css.prefers-color-scheme.content-override"] = 0
            if options.pop("reduced_motion", None) == "reduce":
                preferences["ui.prefersReducedMotion"] = 1
            if preferences:
                browser = _launch_firefox(browser.browser_type, preferences)
                stack.enter_context(closing(browser))
        yield stack.enter_context(browser.new_context(**options))


def _launch_firefox(firefox, preferences=()):
    from playwright.sync_api import Error

    browser = firefox.launch(
        channel="moz-firefox",
        executable_path=tool("firefox-esr"),
        firefox_user_prefs=_FIREFOX_PREFERENCES | dict(preferences),
    )
    try:
        browser.new_context().close()
    except Error as error:
        browser.close()
        if "unknown command" not in error.message:
            raise
        pytest.skip("this Playwright is too new for this Firefox; 1.64 drives ESR 153")
    return browser
