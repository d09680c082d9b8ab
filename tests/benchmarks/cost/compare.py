"""Holds the modelled cost of `kernelpad-cli profile` against times on a real GPU.

    compare.py measure times.json [DEVICE]    on the computer with the GPU
    compare.py compare times.json [SET...]    on any; the sets are fitted and unseen

A pair is two variants of one family whose times differ by 1.5 times or more. It exits with 1 unless
the model orders 9 of 10 pairs as their times do. Run it from the checkout's root.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import FITTED, UNSEEN

SETS = {"fitted": FITTED, "unseen": UNSEEN}


def call(verb, notebook, *flags):
    """The verb's JSON. A wrong result is an error, since each notebook has a check."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.kpad")
        path.write_text(notebook)
        command = ["build/bin/kernelpad-cli", verb, path, "--json", *flags]
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    if not result["ok"]:
        sys.exit(f"{result['error']['message']}\n{notebook}")
    return result


def measure(path, device="gpu"):
    times = {}
    for name, family in (FITTED | UNSEEN).items():
        for variant in family.variants:
            flags = ["--time", "--no-check", "--budget", "0.3", "--device", device]
            result = call("run", family.notebook(variant), *flags)
            times[f"{name}: {variant}"] = result["timing"]["ms"]
    Path(path).write_text(json.dumps(times, indent=1))
    print(f"Measured {len(times)} variants on {result['device']['name']}.")


def compare(path, *sets):
    times = json.loads(Path(path).read_text())
    passed = True
    for chosen in sets or SETS:
        right = pairs = 0
        ratios = []
        for name, family in SETS[chosen].items():
            rows = []
            for variant in family.variants:
                measured = times[f"{name}: {variant}"]
                cost = call("profile", family.notebook(variant), "--device", "simulator")["cost"]
                rows.append((measured, cost["ms"]))
                ratios.append(max(measured / cost["ms"], cost["ms"] / measured))
                print(f"{name + ': ' + variant:45}{measured:9.3f} ms{cost['ms']:9.3f} modelled, {cost['bound']}")
            for quick, slow in itertools.combinations(sorted(rows), 2):
                if slow[0] >= 1.5 * quick[0]:
                    pairs += 1
                    right += quick[1] < slow[1]
        ratios.sort()
        print(
            f"{chosen}: {right} of {pairs} pairs in order. The model is off by a factor of "
            f"{ratios[len(ratios) // 2]:.2f} in the median, and {ratios[-1]:.2f} at worst.\n"
        )
        passed = passed and right >= 0.9 * pairs
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    {"measure": measure, "compare": compare}[sys.argv[1]](*sys.argv[2:])
