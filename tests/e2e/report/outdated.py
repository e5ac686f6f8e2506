"""Writes green reports, ends the next run early in each way, and reads them as CI would."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

FILES = ["-o=json", "--xunit-xml-output=xml", "--html=html", "--resultdb-output=db"]
FILES += ["--time-trace-output=trace"]
Path("lit.yml").write_text("name: s\nsuffixes: [.t]\n")
Path("a.t").write_text("RUN: true\n")
Path("broken").mkdir()
Path("broken/lit.yml").write_text("suffixes: [\n")
Path("local").mkdir()
Path("local/lit.local.yml").write_text("sufixes: [.u]\n")
os.mkfifo("began")
Path("slow.t").write_text("RUN: echo > %S/began && sleep 300\n")


def gpulit(*options: str, **environment: str) -> int:
    command = [sys.argv[1], *options]
    env = {**os.environ, **environment}
    return subprocess.run(command, stdout=subprocess.DEVNULL, env=env, check=False).returncode


def load(name: str) -> list[dict[str, object]]:
    return list(json.loads(Path(name).read_text())["tests"])


def greens() -> list[bool]:
    return [
        "incomplete" not in json.loads(Path("json").read_text()),
        ElementTree.parse("xml").find(".//error") is None,
        '"incomplete":' not in Path("html").read_text(),
        all(test["expected"] for test in load("db")),
    ]


def renew() -> None:
    assert gpulit("a.t", *FILES) == 0 and all(greens())


def check_outdated() -> None:
    assert not any(greens()), greens()
    assert [test["code"] for test in load("json")] == ["UNRESOLVED", "PASS"]
    assert json.loads(Path("trace").read_text()) == {"traceEvents": []}
    assert gpulit("merge", "json", "-o=merged") == 3
    assert [test["name"] for test in load("merged")] == ["s :: a.t"]


renew()
with subprocess.Popen([sys.argv[1], "slow.t", *FILES], stdout=subprocess.DEVNULL) as running:
    Path("began").read_text()
    running.kill()
check_outdated()
assert gpulit(*FILES) == 2
check_outdated()

for line in [
    "broken",
    "absent.t",
    "a.t --filter=nothing",
    "a.t --build-only --run-only",
    "a.t --no-such-option",
    "a.t @absent",
    "a.t --baseline=absent",
    "merge --no-such-option",
    "merge lit.yml",
    "slurm a.t",
    "slurm --no-such-option",
]:
    renew()
    assert gpulit(*line.split(), *FILES) in [2, 3], line
    check_outdated()
for variable in ["LIT_OPTS", "LIT_NUM_SHARDS"]:
    renew()
    assert gpulit("a.t", *FILES, **{variable: "'"}) == 2
    check_outdated()

# What runs nothing changes nothing, and a run that ends well leaves no mark.
renew()
for line in ["--help", "--version", "a.t --show-tests", "merge --help", "slurm --help"]:
    assert gpulit(*line.split(), *FILES) == 0 and all(greens()), line
assert gpulit("merge", "./json", *FILES) == 0 and all(greens())
assert gpulit("a.t", "--filter=nothing", "--allow-empty-runs", *FILES) == 0
assert all(greens()) and not load("json")
assert gpulit("-o=json") == 2 and len(load("json")) == 1

assert gpulit("a.t", "local", *FILES) == 2 and not any(greens())

# A forgotten file name makes an option swallow the test's.
for option in FILES:
    assert gpulit(option.split("=")[0], "a.t") == 2
    assert Path("a.t").read_text() == "RUN: true\n"

# lit's own file, behind a link.
theirs = {"__version__": [22], "tests": [{"code": "FAIL", "name": "s :: b.t"}]}
Path("theirs").write_text(json.dumps(theirs, indent=2))
Path("link").symlink_to("theirs")
assert gpulit("-o=link") == 2 and Path("link").is_symlink()
assert [test["code"] for test in load("theirs")] == ["UNRESOLVED", "FAIL"]
Path("b.t").write_text("RUN: false\n")
assert gpulit("b.t", "-o=link", "--baseline=link") == 0

# With no room for a new file.
renew()
subprocess.run(
    [sys.argv[1], *FILES],
    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
    capture_output=True,
    check=False,
)
assert json.loads(Path("json").read_text())["outdated"] and len(load("json")) == 1
assert not any(Path(name).read_text() for name in ["xml", "html", "db"])
