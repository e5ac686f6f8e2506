"""Runs seeded random scripts whole and split, in both shells, and requires that all four agree.

They must give the same verdict, and run the same programs in the same order. The build may start
no kernel and no program, and the run no compiler, unless the build has said that it left one.
"""

import argparse
import json
import os
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

CONFIG = """\
name: s
use: [cuda]
suffixes: [.ptx, .cu]
cached_programs: [compile]
skip_statuses: [77]
pass_environment: [CUDA_STAND_IN_*, TRACE]
substitutions:
  "%{compile}": sh ${here}/compile %{s:basename}
"""

# `compile TEST FILE EXIT STATUS` exits with STATUS. If that is 0, it has made FILE a script that
# exits with EXIT, where `v` stands for the value that V has now.
COMPILER = """\
echo "$1 compiles" >> "$TRACE"
[ "$4" = 0 ] || exit "$4"
[ "$3" = v ] && code=${V:-0} || code=$3
echo "echo $1 runs $code in \\${PWD##*/} >> \\$TRACE; exit $code" > "$2"
"""

# What the launch script does, and how often it is drawn. The stand-in knows a kernel by its name.
FILL = "BUFFER: d int[4]\n// LAUNCH: fill(d, 3) global=4\n// EXPECT: d == i + "
LAUNCH_SCRIPTS = {
    FILL + "3": 12,
    FILL + "4": 4,
    FILL.replace("fill", "absent") + "3": 1,
    FILL.replace("int", "itn") + "3": 1,
    "FOR: S in device.grf_sizes\n// " + FILL + "3": 1,
    "LAUNCH: trap() global=1\n// EXPECT: runs": 1,
}
KERNELS = {
    ".ptx": ".entry fill\n.entry trap\n",
    ".cu": '#ifdef BAD\n#error bad\n#endif\nextern "C" __global__ void trap() {}\n'
    'extern "C" __global__ void fill(int *d, int first) {}\n',
}
# A PTX file refuses any option.
OPTIONS = {".ptx": [""] * 12 + [" -DBAD"], ".cu": ["", " -DGOOD", " -DBAD"]}

PREFIXES = ["", "", "", "", "not ", "not ", "env W=1 ", "not env -u W ", "env W=1 not "]
WRAPPERS = [
    *("{}", "{}", "{}", "timeout 200 {}", "nice env W=2 {}"),
    *("sh -c '{}'", 'sh -c "true && {}"', "sh -c '{} || true'", "sh -c 'cd . && ! {}'"),
]
OUTPUTS = ["", "", "", " | cat", " 2>&1 | cat", " > /dev/null 2>&1", " | not count 99"]
PLAIN = ["true", "true", "false", "not false", "true | false", "sh -c 'exit 3'", ":"]
SETUPS = ["export V=0", "export V=1", "cd %S", "cd %{t:folder}"]
JOINTS = ["&&", "&&", "||", "||", ";"]


class Writer:
    def __init__(self, seed: int, suffix: str) -> None:
        self.random, self.suffix = Random(seed), suffix
        self.pick = self.random.choice
        # The shells differ in when this status skips a test, as they do under lit.
        self.skips = self.random.random() < 0.1

    def compile(self) -> str:
        exits = ["0", "0", "0", "1", "v", *["77"] * 2 * self.skips]
        return f"%{{compile}} %t.{self.pick('ab')} {self.pick(exits)} {self.pick('00001')}"

    def on_device(self) -> str:
        command = self.pick(
            [
                "%{launch}" + self.pick(OPTIONS[self.suffix]),
                "%{launch}" + self.pick(OPTIONS[self.suffix]),
                "%{run} sh %t." + self.pick("ab"),
                "%{run} sh %t." + self.pick("ab"),
                self.pick(["%{run} cp %t.a %t.b", "%{run} printenv V"]),
            ]
        )
        return self.pick(PREFIXES) + self.pick(WRAPPERS).format(command) + self.pick(OUTPUTS)

    def pipeline(self) -> str:
        kind = self.random.random()
        if kind < 0.5:
            return self.on_device()
        if kind < 0.7:
            return self.pick(PREFIXES) + self.compile()
        return self.pick(PLAIN if kind < 0.9 else SETUPS)

    def line(self) -> str:
        text = self.pipeline()
        for _ in range(self.random.randrange(4)):
            text += f" {self.pick(JOINTS)} {self.pipeline()}"
        return text + self.pick(["", "", " || true"])

    def test(self) -> str:
        lines = ["%{compile} %t.a 0 0 && %{compile} %t.b 1 0 && echo %{device.arch}"]
        lines += [self.line() for _ in range(self.random.randint(1, 3))]
        script = self.random.choices(list(LAUNCH_SCRIPTS), list(LAUNCH_SCRIPTS.values()))[0]
        xfail = "// XFAIL: *\n" if self.random.random() < 0.1 else ""
        runs = "".join(f"// RUN: {line}\n" for line in lines)
        return f"{xfail}{runs}// {script}\n{KERNELS[self.suffix]}"


class Run:
    """One call of gpulit: each test's verdict and reason, and what its programs did."""

    def __init__(self, gpulit: str, folder: Path, *options: str | Path) -> None:
        trace, kernels, report = folder / "trace", folder / "kernels", folder / "report.json"
        trace.write_text("")
        kernels.write_text("")
        subprocess.run(
            [gpulit, "-q", "--no-cache", "-o", report, *options],
            env={**os.environ, "TRACE": str(trace), "CUDA_STAND_IN_LOG": str(kernels)},
            stdout=subprocess.DEVNULL,
            check=False,
        )
        tests = {test["name"].split()[-1]: test for test in json.loads(report.read_text())["tests"]}
        self.verdicts = {name: test["code"] for name, test in tests.items()}
        self.reasons = {name: test["devices"][0].get("reason", "") for name, test in tests.items()}
        self.started_kernels = "start " in kernels.read_text()
        self.trace = defaultdict(list)
        for line in trace.read_text().splitlines():
            self.trace[tuple(line.split()[:2])].append(line)

    def did(self, name: str, verb: str) -> list[str]:
        return self.trace[name, verb]


def write_suite(suite: Path, shell: str, tests: dict[str, str]) -> None:
    suite.mkdir(parents=True)
    (suite / "lit.yml").write_text(f"{CONFIG}shell: {shell}\n")
    (suite / "compile").write_text(COMPILER)
    for name, text in tests.items():
        (suite / name).write_text(text)


def check_split(gpulit: str, folder: Path, problems: list[tuple[str, str]]) -> Run:
    """Gives the whole run. The suite is gone by the time that the bundle runs."""
    suite, bundle = folder / "s", folder / "bundle"
    whole = Run(gpulit, folder, suite)
    build = Run(gpulit, folder, "--build-only", "--bundle", bundle, suite)
    shutil.rmtree(suite)
    run = Run(gpulit, folder, "--run-only", "--bundle", bundle)
    assert whole.started_kernels and not build.started_kernels
    for name, verdict in whole.verdicts.items():
        faults = {
            f"whole it is {verdict}, split {run.verdicts[name]}": verdict != run.verdicts[name],
            "split, it runs other programs": whole.did(name, "runs") != run.did(name, "runs"),
            "its build runs a program": build.did(name, "runs"),
            "its run compiles": run.did(name, "compiles")
            and build.verdicts[name] in ("PASS", "SKIPPED")
            and "depends on how a run ends" not in build.reasons[name],
            "it passes, and its build fails": verdict == "PASS" and build.verdicts[name] == "FAIL",
        }
        problems += [(name, f"{folder.name}: {what}") for what, found in faults.items() if found]
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulit", required=True)
    parser.add_argument("--suffix", choices=KERNELS, default=".ptx", help=".cu needs NVRTC")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("count", type=int)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    writers = {f"{seed}{options.suffix}": Writer(seed, options.suffix) for seed in seeds}
    tests = {name: writer.test() for name, writer in writers.items()}
    problems: list[tuple[str, str]] = []
    wholes = []
    for shell in ("internal", "bash"):
        folder = options.folder.resolve() / shell
        write_suite(folder / "s", shell, tests)
        wholes.append(check_split(options.gpulit, folder, problems))
    internal, bash = wholes
    for name, writer in writers.items():
        ours, theirs = ((run.verdicts[name], run.did(name, "runs")) for run in wholes)
        if ours != theirs and not writer.skips:
            problems.append((name, f"the internal shell gives {ours}, and bash {theirs}"))
    for name, problem in problems:
        print(f"{name}: {problem}\n{tests[name]}")
    for verdict, count in sorted(Counter(internal.verdicts.values()).items()):
        print(f"{verdict}: {count}")
    print(f"{len(bash.verdicts)} tests, {len(problems)} differences")


if __name__ == "__main__":
    main()
