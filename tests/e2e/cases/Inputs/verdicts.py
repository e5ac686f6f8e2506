"""Prints the verdicts of a results file in ASCII, in the order of the tests' names.

A line is `case: VERDICT`, or with --by-file a file's path and the verdicts of all its cases.
"""

import json
import sys
from pathlib import Path

files: dict[str, list[str]] = {}
tests = json.loads(Path(sys.argv[-1]).read_text(encoding="utf-8"))["tests"]
for test in sorted(tests, key=lambda test: str(test["name"])):
    path = test["name"].partition(" :: ")[2]
    file = test.get("origin", path)
    files.setdefault(file, []).append(test["code"])
    if "--by-file" not in sys.argv:
        case = path.removeprefix(f"{file}/").encode("unicode_escape").decode()
        print(f"{case}: {test['code']}")
if "--by-file" in sys.argv:
    for file, codes in files.items():
        print(file, *codes)
