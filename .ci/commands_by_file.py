"""commands_by_file.py IN OUT: rewrites a compile_commands.json for tools that read one file.

The build compiles a folder's sources as one. Here each gets that command for itself, without
what Clang can't read: GCC's precompiled headers and GCC's own warning flags. So a missing
#include shows too.
"""

import json
import re
import sys
from pathlib import Path

GCC_ONLY = re.compile(r" -Winvalid-pch -include \S+| -Wno-restrict| -Wno-subobject-linkage")


def sources_of(file: str) -> list[str]:
    if Path(file).parent.name != "Unity":
        return [file]
    return re.findall(r'^#include "(.+)"', Path(file).read_text(), re.MULTILINE)


def main() -> None:
    commands = [
        {
            "directory": entry["directory"],
            "command": GCC_ONLY.sub("", entry["command"]).replace(entry["file"], source),
            "file": source,
        }
        for entry in json.loads(Path(sys.argv[1]).read_text())
        for source in sources_of(entry["file"])
    ]
    Path(sys.argv[2]).write_text(json.dumps(commands, indent=1))


if __name__ == "__main__":
    main()
