"""Prints the mutants of an -o file, one a line."""

import json
import sys
from pathlib import Path

for each in json.loads(Path(sys.argv[1]).read_text())["mutants"]:
    test = each["test"].partition(" :: ")[2]
    print(
        f"{each['file']}:{each['line']} [{each['from']}] [{each['to']}] {test}",
        each["outcome"],
        each.get("cause", ""),
    )
