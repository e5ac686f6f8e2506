"""Usage: check-seeded.py RESULTS.json COUNT

Each seeded test must have failed for its fault alone: by the check that starts its name, at the
line that is marked, and with right answers. A race may name that line as either of its two.
"""

import json
import sys
from pathlib import Path

tests = [each for each in json.load(open(sys.argv[1]))["tests"] if each["code"] != "UNSUPPORTED"]
assert len(tests) == int(sys.argv[2]), len(tests)
wrong = []
for test in tests:
    path = Path(test["source"])
    marked = [n for n, text in enumerate(path.read_text().splitlines(), 1) if "// the fault" in text]
    for device in test["devices"]:
        if device["code"] == "UNSUPPORTED":
            continue
        found = [
            each
            for each in device.get("findings", [])
            if each["check"] == path.name.split("-")[0]
            and each.get("file") == str(path)
            and {each["line"], each.get("other_line")} & set(marked)
        ]
        if device["code"] != "FAIL" or not found or device.get("mismatches"):
            wrong.append(f"{path.name}: {device['code']} {device.get('findings')}")
sys.exit("\n".join(wrong) or None)
