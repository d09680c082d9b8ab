#!/usr/bin/env python3
"""The built-in operations against their targets, beside katsdpsigproc and clFFT.

Run it with a Python that has katsdpsigproc and pyopencl. KERNELPAD_DEVICE picks the device for all.
Prints two Markdown tables, and exits with 1 unless every target is met.

PEER is a script that takes --side N and times katsdpsigproc on the device in PYOPENCL_CTX. It prints
lines of JSON: {device}, then {op, shape, gb_per_s, tuning_s} for the driver's copy and each case.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pyopencl

CASES = ["fill", "transpose", "hreduce, square", "hreduce, 16 rows", "hreduce, 64 columns",
         "masked sum, square", "masked sum, 64 columns", "percentile5", "FFT"]
OPERATIONS = ["fill", "transpose", "hreduce", "masked_sum", "percentile5", "fft"]
STREAMING, PEERS = CASES[:7], CASES[:8]


def run(*command, **variables):
    """The lines of a program's output. It starts with no tuning results and no compiled kernels."""
    command = [str(word) for word in command]
    print(*command, file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory() as cache:
        caches = dict.fromkeys(["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], cache)
        caches["KATSDPSIGPROC_TUNE_DB"] = f"{cache}/peer.db"
        done = subprocess.run(command, env=os.environ | caches | variables, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{done.stderr}It ended with status {done.returncode}.")
    return done.stdout.splitlines()


def by_case(lines):
    return dict(zip(["copy"] + CASES, map(json.loads, lines)))


def place_of(device):
    """PyOpenCL's wheel has its own loader, which numbers the platforms in another order."""
    for i, platform in enumerate(pyopencl.get_platforms()):
        for j, candidate in enumerate(platform.get_devices()):
            if candidate.name.strip() == device:
                return f"{i}:{j}"
    sys.exit(f"PyOpenCL doesn't list {device}.")


def time_peer(script, place, device, side, ours):
    # Either of the other two variables would win over PYOPENCL_CTX.
    first, *lines = run(sys.executable, script, "--side", side,
                        PYOPENCL_CTX=place, KATSDPSIGPROC_DEVICE="", CUDA_DEVICE="")
    if (used := json.loads(first)["device"].strip()) != device:
        sys.exit(f"The peer ran on {used}, and not on {device}.")
    peer = by_case(lines)
    if any(case not in peer or peer[case]["shape"] != ours[case]["shape"] for case in PEERS):
        sys.exit("The peer's cases aren't those of bench-ops.")
    return peer


def ratios(runs, others, key, cases):
    return {case: runs[case][key] / others[case][key] for case in cases}


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def percent(value):
    return f"{100 * value:.0f} %" if value >= 0.1 else f"{100 * value:.1f} %"


def times(value):
    return f"{figure(value)}×"


def print_table(heads, rows):
    print()
    for row in [heads, ["---"] * len(heads), *rows]:
        print("|", " | ".join(row), "|")


def at_least(what, values, goal, show):
    """A row of the targets' table, for one figure or for the worst of several cases."""
    values = values if isinstance(values, dict) else {"": values}
    case = min(values, key=values.get)
    return (what, f"≥ {show(goal)}", show(values[case]) + (f" ({case})" if case else ""),
            "met" if values[case] >= goal else "MISSED")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("peer", metavar="PEER", type=Path)
    parser.add_argument("--side", type=int, default=0, help="16384 on a GPU and 8192 on a CPU, unless given")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"), help="where bench-ops is")
    args = parser.parse_args()
    bench, clfft = args.programs / "bench-ops", args.programs / "bench-clfft"
    for path in (args.peer, bench):
        if not path.is_file():
            parser.error(f"there is no file {path}")

    first, *lines = run(bench, "--json", "--defaults", "--side", args.side, *OPERATIONS)
    kind, device = first.split(" ", 1)
    cpu, ours = kind == "cpu", by_case(lines)
    side = ours["fill"]["shape"][0]
    peer = time_peer(args.peer, place_of(device), device, side, ours)
    with tempfile.TemporaryDirectory() as cache:
        tuned = by_case(
            run(bench, "--json", "--tune", "--side", side, *OPERATIONS, XDG_CACHE_HOME=cache)[1:])
        shares = run(bench, "--shares", "--side", side, *OPERATIONS, XDG_CACHE_HOME=cache)
    of_tuned, odd_keeps, unpadded_keeps = (
        {case: float(line.split()[column]) for case, line in zip(CASES, shares)} for column in range(3))
    fft = json.loads(run(clfft, ours["FFT"]["shape"][0])[-1]) if clfft.is_file() else None

    speed_up = ratios(ours, peer, "gb_per_s", PEERS)
    peer_rate = {case: peer[case]["gb_per_s"] for case in PEERS}
    if fft:
        peer_rate["FFT"], speed_up["FFT"] = fft["clfft"], fft["ours"] / fft["clfft"]

    print(f"{device}, side {side}. The driver's copy: {figure(ours['copy']['gb_per_s'])} GB/s.")
    print_table(
        ["case", "untuned, GB/s", "of the copy", "peer, GB/s", "against it", "of tuned", "side − 1",
         "and unpadded", "tuning, s"],
        [[case, figure(ours[case]["gb_per_s"]), percent(ours[case]["of_copy"]),
          *([figure(peer_rate[case]), times(speed_up[case])] if case in speed_up else ["", ""]),
          percent(of_tuned[case]), percent(odd_keeps[case]), percent(unpadded_keeps[case]),
          f"{tuned[case]['tuning_s']:.1f}"] for case in CASES])

    our_tuning = sum(tuned[case]["tuning_s"] for case in CASES)
    peer_tuning = sum(peer[case]["tuning_s"] for case in PEERS)
    scratch = max(runs[case]["scratch"] for runs in (ours, tuned) for case in PEERS)
    of_peer = {case: speed_up[case] for case in PEERS}
    targets = [
        at_least("fill, transpose, hreduce and masked sum, against the copy",
                 {case: ours[case]["of_copy"] for case in STREAMING}, 0.8 if cpu else 0.9, percent),
        at_least("percentile5, against the peer", of_peer["percentile5"], 3 if cpu else 4, times),
        at_least("geometric mean of those eight, against the peer",
                 statistics.geometric_mean(of_peer.values()), 4 if cpu else 5, times),
        at_least("each of them, against the peer", of_peer, 1, times),
        at_least("FFT, against the copy", ours["FFT"]["of_copy"], 0.9, percent) if not cpu
        else at_least("FFT, against clFFT", speed_up["FFT"], 1, times) if fft
        else ("FFT, against clFFT", "≥ 1×", "needs libclfft-dev at build time", "not measured"),
        at_least("untuned, against tuned", of_tuned, 0.85, percent),
        at_least("variants timed in each search", min(tuned[case]["variants"] for case in CASES), 12, str),
        ("time to tune all nine, against the peer's eight", "≤ 50 %",
         f"{percent(our_tuning / peer_tuning)} ({our_tuning:.1f} s of {peer_tuning:.1f} s)",
         "met" if our_tuning <= peer_tuning / 2 else "MISSED"),
        at_least("speed kept at side − 1", odd_keeps, 0.8, percent),
        at_least("speed kept at side − 1, unpadded", unpadded_keeps, 0.8, percent),
        ("scratch memory, against the input, the FFT aside", "< 10 %", percent(scratch),
         "met" if scratch < 0.1 else "MISSED"),
    ]
    print_table(["target", "goal", "measured (the worst case)", "verdict"], targets)
    return any(verdict != "met" for *_, verdict in targets)


if __name__ == "__main__":
    sys.exit(main())
