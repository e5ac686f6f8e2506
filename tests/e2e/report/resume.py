"""Kills and resumes runs. Each test adds its name to the file `ran` of its suite."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

HOLD = "sh -c 'while test -e %S/hold; do sleep 0.02; done'"


class Suite:
    def __init__(self, name: str, commands: dict[str, str]) -> None:
        self.folder = Path(name)
        self.folder.mkdir()
        (self.folder / "lit.yml").write_text("name: s\nsuffixes: [.t]\n")
        (self.folder / "ran").touch()
        self.hold = self.folder / "hold"
        self.hold.touch()
        for test, command in commands.items():
            (self.folder / f"{test}.t").write_text(f"RUN: echo {test} >> %S/ran\nRUN: {command}\n")

    def start(self, *options: str) -> "subprocess.Popen[bytes]":
        command = [sys.argv[1], "-j1", "--order=lexical", *options, str(self.folder)]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def ran(self) -> Counter[str]:
        return Counter((self.folder / "ran").read_text().split())

    def end_in(self, test: str, *options: str, by: int = signal.SIGKILL) -> None:
        before = self.ran()[test]
        run = self.start(*options)
        wait_until(lambda: self.ran()[test] > before)
        run.send_signal(by)
        run.communicate()
        assert run.returncode == -by

    def finish(self, status: int, *options: str) -> dict[str, str]:
        report = self.folder / "r.json"
        run = self.start("--resume", f"-o={report}", *options)
        output = run.communicate()[0]
        assert run.returncode == status, (run.returncode, output)
        return codes_in(report)

    def journals(self) -> list[Path]:
        return list(self.folder.glob(".gpulit/*.jsonl"))


def codes_in(report: Path) -> dict[str, str]:
    return {test["name"][5:-2]: test["code"] for test in json.loads(report.read_text())["tests"]}


def wait_until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def finished_tests_stand_and_count() -> None:
    for by in [signal.SIGKILL, signal.SIGINT]:
        suite = Suite(by.name, {"a": "false", "b": "true", "c": HOLD, "d": "true"})
        suite.end_in("c", by=by)
        suite.hold.unlink()
        assert suite.finish(1) == {"a": "FAIL", "b": "PASS", "c": "PASS", "d": "PASS"}
        assert suite.ran() == {"a": 1, "b": 1, "c": 2, "d": 1}
        assert not suite.journals()
        suite.finish(1)
        assert suite.ran()["a"] == 2, "a finished run must not stand in for the next"


def a_test_that_kills_the_run_is_tried_twice() -> None:
    suite = Suite("killer", {"a": "true", "b": HOLD, "c": "true"})
    suite.end_in("b")
    suite.end_in("b", "--resume")
    assert suite.finish(1) == {"a": "PASS", "b": "UNRESOLVED", "c": "PASS"}
    assert suite.ran() == {"a": 1, "b": 2, "c": 1}


def stale_results_do_not_stand() -> None:
    suite = Suite("stale", {"a": "true", "b": "false", "c": "true", "d": HOLD})
    suite.end_in("d")
    suite.hold.unlink()
    (suite.folder / "a.t").write_text("RUN: false\n")
    os.utime(suite.folder / "a.t", (time.time(), time.time()))
    assert suite.finish(1, "--resume-passed")["a"] == "FAIL"
    assert suite.ran() == {"a": 1, "b": 2, "c": 1, "d": 2}


def an_older_report_does_not_pass_for_a_killed_run() -> None:
    suite = Suite("older", {"a": HOLD})
    report = suite.folder / "r.json"
    suite.hold.unlink()
    suite.finish(0)
    suite.hold.touch()
    suite.end_in("a", f"-o={report}")
    assert list(codes_in(report).values()) == ["UNRESOLVED", "PASS"]
    assert subprocess.call([sys.argv[1], "merge", report]) == 3


def other_parameters_are_another_run() -> None:
    suite = Suite("parameters", {"a": "true", "b": HOLD})
    suite.end_in("b")
    suite.hold.unlink()
    suite.finish(0, "-Dlevel=3")
    assert suite.ran()["a"] == 2
    suite.finish(0)
    assert suite.ran()["a"] == 2


def a_living_run_keeps_its_journal() -> None:
    suite = Suite("together", {"a": "true", "b": HOLD})
    first = suite.start("-o=first.json")
    wait_until(lambda: suite.ran()["b"] == 1)
    suite.end_in("b", "--resume")
    assert len(suite.journals()) == 2
    suite.hold.unlink()
    first.communicate()
    assert codes_in(Path("first.json")) == suite.finish(0) == {"a": "PASS", "b": "PASS"}
    assert suite.ran() == {"a": 2, "b": 3}


def a_kill_at_any_moment_repeats_only_what_was_running() -> None:
    chance = random.Random(1)
    names = [f"t{number:02}" for number in range(40)]
    for trial in range(8):
        suite = Suite(f"moment{trial}", {**dict.fromkeys(names, "/bin/true"), "z": HOLD})
        run = suite.start("-j3")
        time.sleep(chance.uniform(0, 0.08))
        run.kill()
        run.communicate()
        suite.hold.unlink()
        assert suite.finish(0, "-j3") == dict.fromkeys([*names, "z"], "PASS")
        assert len(suite.ran()) == 41 and sum(suite.ran().values()) <= 41 + 3, suite.ran()


finished_tests_stand_and_count()
a_test_that_kills_the_run_is_tried_twice()
stale_results_do_not_stand()
an_older_report_does_not_pass_for_a_killed_run()
other_parameters_are_another_run()
a_living_run_keeps_its_journal()
a_kill_at_any_moment_repeats_only_what_was_running()
