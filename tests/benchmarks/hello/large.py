#!/usr/bin/python3
"""large.py [MIB]: a whole `kernelpad-cli run` of hello on a large array, beside peer.py.

The two take turns. The pass marks are half of the script's time, and 3.2 times the array in memory.
Memory is the most that all processes hold together, with shared pages counted once, in a run of its
own. Run it from the checkout's root.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 15


def seconds_of(command: list[str], expected: str) -> float:
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds = time.perf_counter() - start
    if expected not in output:
        sys.exit(f"{command[0]} went wrong: {output}")
    return seconds


def bytes_held(process: int) -> int:
    """By a process and those that it has started."""
    folder = Path("/proc", str(process))
    try:
        lines = (folder / "smaps_rollup").read_text().splitlines()
        children = (folder / "task" / str(process) / "children").read_text().split()
    except OSError:
        return 0
    own = sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("Pss:"))
    return own + sum(bytes_held(int(child)) for child in children)


def peak_bytes(command: list[str]) -> int:
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, bytes_held(process.pid))
    return peak


def main() -> int:
    size = int(sys.argv[1] if len(sys.argv) > 1 else 256) << 20
    program = os.environ.get("KERNELPAD_CLI", "build/bin/kernelpad-cli")
    own = [program, "run", "--set", f"n={size // 4}"]
    peer = [sys.executable, str(Path(__file__).with_name("peer.py")), str(size // 4)]
    turns = [
        (seconds_of(own, "1 of 1 checks hold"), seconds_of(peer, "0.0 "))
        for _ in range(ROUNDS + 1)
    ][1:]
    mine, theirs = (statistics.median(times) for times in zip(*turns, strict=True))
    memory = peak_bytes(own) / size
    print(f"kernelpad-cli run  {mine:.3f} s, {memory:.2f} times the array")
    print(f"PyOpenCL script    {theirs:.3f} s, {peak_bytes(peer) / size:.2f} times the array")
    print(f"The run takes {mine / theirs:.2f} of the script's time.")
    return 0 if mine <= theirs / 2 and memory <= 3.2 else 1


if __name__ == "__main__":
    sys.exit(main())
