"""tidy_plan.py FILE...: prints what clang-tidy must read to check these files, a line for each run.

A line gives the file to read, then the files that it covers. Parsing Qt's headers takes most of
the time, so three or more sources of a folder are read together, as the build compiles them. Fewer
are read one by one, which shows a missing #include too. The commands for both go to
build/tidy/compile_commands.json.
"""

import json
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

# Clang can't read GCC's precompiled headers, and doesn't know its warning flags.
GCC_ONLY = re.compile(r" -Winvalid-pch -include \S+| -Wno-restrict| -Wno-subobject-linkage")


def sources_in(unit: str) -> list[str]:
    if Path(unit).parent.name != "Unity":
        return []
    return re.findall(r'^#include "(.+)"', Path(unit).read_text(), re.MULTILINE)


def write_commands() -> dict[str, str]:
    """Returns the unit that holds each source, for those that are compiled together."""
    commands = []
    unit_of = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        unit = entry["file"]
        for source in [unit, *sources_in(unit)]:
            command = GCC_ONLY.sub("", entry["command"]).replace(unit, source)
            commands.append({"directory": entry["directory"], "command": command, "file": source})
            unit_of[os.path.relpath(source)] = os.path.relpath(unit)
    Path("build/tidy/compile_commands.json").write_text(json.dumps(commands, indent=1))
    return unit_of


def main() -> None:
    unit_of = write_commands()
    covered: dict[str, list[str]] = defaultdict(list)
    for file in sys.argv[1:]:
        # A header is checked along with the source file of the same name, if it has one.
        source = Path(file).with_suffix(".cpp")
        covered[str(source) if source.exists() else file].append(file)
    together: dict[str, list[str]] = defaultdict(list)
    for file in covered:
        together[unit_of.get(file, file)].append(file)
    for unit, files in sorted(together.items()):
        if len(files) >= 3:
            print(unit, *(name for file in files for name in covered[file]))
        else:
            for file in files:
                print(file, *covered[file])


if __name__ == "__main__":
    main()
