"""A folder of AmberScript on lavapipe beside the `amber` on PATH: verdicts, and a rerun's time."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import CORES, GPULIT, TOOLS, Cost, alternate, measure, report

# No validation layer and no summary, on a Vulkan 1.3 device.
AMBER_OPTIONS = ("-d", "-q", "-v", "1.3")
# The conformance suite's fuzzed shaders, and those that try to crash a driver.
LEFT_OUT = {"graphicsfuzz", "crash_test"}
AMBER_SECONDS = 120


def is_compute_only(script: Path) -> bool:
    text = script.read_text("utf-8", "replace")
    kinds = set(re.findall(r"^\s*PIPELINE\s+(\w+)", text, re.MULTILINE))
    return text.startswith("#!amber") and kinds == {"compute"}


class Contest:
    """Both runners over some scripts of one folder. Each keeps the verdicts of its latest run."""

    def __init__(self, amber: str, folder: Path, work: Path) -> None:
        self.amber, self.folder, self.work = amber, folder, work
        self.names = sorted(
            str(script.relative_to(folder))
            for script in folder.rglob("*.amber")
            if not LEFT_OUT & set(script.relative_to(folder).parts) and is_compute_only(script)
        )
        self.env = {
            "PATH": f"{TOOLS}/vulkan/bin:{os.environ['PATH']}",
            "VK_DRIVER_FILES": f"{TOOLS}/vulkan/share/vulkan/icd.d",
            "GPULIT_CACHE_DIR": str(work / "cache"),
            "MESA_SHADER_CACHE_DIR": str(work / "mesa"),
        }
        self.ours: dict[str, str] = {}
        self.theirs: dict[str, bool] = {}
        (work / "lit.yml").write_text(
            f"name: amber\nuse: [amber]\nsource_root: {json.dumps(str(folder))}\nexec_root: out\n"
        )

    def run_gpulit(self) -> Cost:
        results = self.work / "results.json"
        options = ["-q", f"-j{CORES}", f"--slots={CORES}", "-o", str(results)]
        tests = [self.work / name for name in self.names]
        cost = measure([GPULIT, *options, *tests], self.env, statuses=(0, 1))
        self.ours = {
            test["name"].split(" :: ")[1]: test["code"]
            for test in json.loads(results.read_text())["tests"]
        }
        return cost

    def amber_passes(self, names: list[str]) -> bool:
        try:
            done = subprocess.run(
                [self.amber, *AMBER_OPTIONS, *(self.folder / name for name in names)],
                env={**os.environ, **self.env},
                capture_output=True,
                timeout=AMBER_SECONDS * len(names),
                check=False,
            )
        except subprocess.TimeoutExpired:
            return False
        return done.returncode == 0

    def time_amber(self, shares: list[list[str]]) -> Cost:
        """Each share is one process, whose verdict stands for all of its scripts."""
        start = time.perf_counter()
        with ThreadPoolExecutor(CORES) as pool:
            verdicts = list(pool.map(self.amber_passes, shares))
        seconds = time.perf_counter() - start
        self.theirs = {
            name: passed for share, passed in zip(shares, verdicts, strict=True) for name in share
        }
        return Cost(seconds, 0)

    def run_amber(self) -> Cost:
        return self.time_amber([[name] for name in self.names])

    def run_amber_in_batches(self) -> Cost:
        shares = [self.names[core::CORES] for core in range(CORES)]
        return self.time_amber([share for share in shares if share])

    def count_disagreements(self) -> int:
        """Prints them all, and counts those in which gpulit does not say UNSUPPORTED."""
        differing = [
            name for name in self.names if (self.ours[name] == "PASS") != self.theirs[name]
        ]
        for name in differing:
            theirs = "passes" if self.theirs[name] else "fails"
            print(f"{name}: gpulit {self.ours[name]}, Amber {theirs}")
        counts = ", ".join(f"{n} {code}" for code, n in Counter(self.ours.values()).most_common())
        print(f"amber: of {len(self.names)} scripts Amber passes {sum(self.theirs.values())}")
        print(f"amber: gpulit has {counts}")
        return sum(self.ours[name] != "UNSUPPORTED" for name in differing)

    def race(self) -> bool:
        """Times the scripts that both pass. False unless they all pass again."""
        self.names = [
            name for name in self.names if self.ours[name] == "PASS" and self.theirs[name]
        ]
        if not self.names:
            return False
        work = f"rerun of {len(self.names)} Amber scripts, -j{CORES}"
        contenders = [self.run_gpulit, self.run_amber, self.run_amber_in_batches]
        ours, apart, batched = alternate(contenders, rounds=3)
        report(work, ours.seconds, "Amber, a process for each script", apart.seconds, 3)
        if all(self.theirs.values()):
            report(work, ours.seconds, "Amber, a process for each core", batched.seconds, 3)
        else:
            print("amber: Amber cannot run these scripts together in one process")
        return set(self.ours.values()) == {"PASS"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--scripts", default=os.environ.get("AMBER_SCRIPTS"), help="the folder; or AMBER_SCRIPTS"
    )
    parser.add_argument("--verdicts-only", action="store_true", help="time nothing")
    options = parser.parse_args()
    amber = shutil.which("amber")
    if not options.scripts or amber is None:
        print("amber: skipped, since it needs AMBER_SCRIPTS=FOLDER and an amber on PATH")
        return 0
    with tempfile.TemporaryDirectory() as work:
        contest = Contest(amber, Path(options.scripts).resolve(), Path(work))
        if not contest.names:
            sys.exit(f"amber: {options.scripts} has no script with only compute pipelines")
        # These fill the caches of gpulit and of the driver.
        contest.run_amber()
        contest.run_gpulit()
        differing = contest.count_disagreements()
        return 0 if (options.verdicts_only or contest.race()) and not differing else 1


if __name__ == "__main__":
    sys.exit(main())
