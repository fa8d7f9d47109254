"""Checks a page in a browser against WCAG 2.2 AA, as far as a program can."""

from axe_playwright_python.sync_playwright import Axe

from tests.support.browsers import PHONE

_WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def assert_accessible(page):
    """No axe violation in light or dark, and no sideways scrolling, on a phone's screen."""
    size = page.viewport_size
    page.set_viewport_size(PHONE)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert_fits_the_screen(page)
    # Only contrast and the look of links depend on the colours.
    for scheme, rules in (("dark", ["color-contrast", "link-in-text-block"]), ("light", _WCAG)):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page, options={"runOnly": rules, "resultTypes": ["violations"]})
        assert results.violations_count == 0, f"{page.url}, {scheme}: {results.generate_report()}"
    page.set_viewport_size(size)


def assert_fits_the_screen(page):
    excess = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    assert excess <= 0, f"{page.url} scrolls sideways by {excess} px"
