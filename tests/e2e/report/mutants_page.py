"""Checks the page that mutants-page.test has written."""

from pathlib import Path

from browser import chromium

with chromium() as browser:
    browser.open(Path("page.html"))
    assert browser.texts("#status") == ["0.0% of 1 mutant killed"]
    assert browser.texts("#mutants summary") == ["0.0% fill.cu1 survived"]
    line = Path("fill.cu").read_text().splitlines()[5]
    assert browser.texts("#mutants tr.doubt > *") == ["6", line, "+ became -arithmetic"]
    browser.click("#tabs [data-view=results]")
    assert browser.texts("#rows .row > :first-child") == ["inner :: fill.cu"]
    assert not browser.seen("Runtime.exceptionThrown")
    assert not browser.seen("Page.javascriptDialogOpening")
