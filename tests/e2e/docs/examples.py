"""Runs the marked examples of Markdown pages, and checks their links and anchors.

docs/developing.md describes the markers.
"""

import argparse
import itertools
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

MARKER = re.compile(r"^ *<!-- *(file|run)\b:? *(.*?) *-->\n", re.MULTILINE)
BLOCK = re.compile(r"^ *(`{3,})\w*\n(.*?)^ *\1\n", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([\w./-]*)(?:#([^)\s]*))?\)")
HEADING = re.compile(r"^#+ +(.*?) *$", re.MULTILINE)


def run_example(script: str, folder: Path) -> str:
    ran = subprocess.run(
        ["sh", "-exc", script],
        cwd=folder,
        env={**os.environ, "GPULIT_CACHE_DIR": f"{folder}.cache"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )
    return f"the example exited with status {ran.returncode}\n{ran.stdout}" * bool(ran.returncode)


def follow(marker: re.Match[str], folder: Path, features: dict[str, str]) -> str:
    """Does what one marker asks. Returns what went wrong, if anything."""
    kind, argument = marker.groups()
    block = BLOCK.match(marker.string, marker.end())
    if not block:
        return "no fenced block follows this marker"
    body = textwrap.dedent(block[2])
    if kind == "file":
        (folder / argument).parent.mkdir(parents=True, exist_ok=True)
        (folder / argument).write_text(body)
    elif argument and argument not in features:
        return f"the feature '{argument}' is not among those that examples.test lists"
    elif not argument or features[argument] == "yes":
        print(f"running an example of {folder.name}")
        return run_example(body, folder)
    return ""


def prose_of(text: str) -> str:
    """The text with its fenced blocks blanked, so that every position stays the same."""
    return BLOCK.sub(lambda block: re.sub(".", " ", block[0]), text)


def anchors_of(page: Path) -> set[str]:
    """The anchors that GitHub gives the page's headings."""
    anchors: set[str] = set()
    for heading in HEADING.findall(prose_of(page.read_text() + "\n")):
        name = re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()).replace(" ", "-")
        numbered = (f"{name}-{number}" for number in itertools.count(1))
        anchors.add(next(n for n in itertools.chain([name], numbered) if n not in anchors))
    return anchors


def check_link(link: re.Match[str], page: Path) -> str:
    path, anchor = link.groups()
    target = page.parent / path if path else page
    if not target.exists():
        return f"there is no {path}"
    if anchor and target.suffix == ".md" and anchor not in anchors_of(target):
        return f"{target.name} has no heading for #{anchor}"
    return ""


def check_page(page: Path, folder: Path, features: dict[str, str]) -> bool:
    folder.mkdir(parents=True)
    text = page.read_text() + "\n"
    problems = [(marker, follow(marker, folder, features)) for marker in MARKER.finditer(text)]
    problems += [(link, check_link(link, page)) for link in LINK.finditer(prose_of(text))]
    for place, problem in problems:
        if problem:
            line = text.count("\n", 0, place.start()) + 1
            print(f"{page}:{line}: error: {problem}")
    return not any(problem for _, problem in problems)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--bin", required=True, help="what goes in front of PATH, with gpulit in it"
    )
    parser.add_argument("--work", required=True, type=Path, help="a folder to make")
    parser.add_argument("--feature", action="append", default=[], help="NAME=yes or NAME=no")
    parser.add_argument("pages", nargs="+", type=Path)
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.bin}:{os.environ['PATH']}"
    features = dict(feature.split("=") for feature in options.feature)
    results = [check_page(page, options.work / page.stem, features) for page in options.pages]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
