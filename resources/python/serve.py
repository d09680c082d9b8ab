"""Calls a notebook's functions for Kernelpad's worker, which starts it with `python3 -c`.

Each request is a line of JSON on standard input. Each reply is such a line on standard error, after
MARK. Arrays are files of raw bytes. Whatever the functions print goes to standard output.
"""

from __future__ import annotations

import sys

# The working folder may hold a file with the name of a module that this needs.
sys.path[:] = [folder for folder in sys.path if folder]
sys.dont_write_bytecode = True

# ruff: noqa: E402
import json
import linecache
import mmap
import os
import random
import site
import traceback
import types
from typing import Any

MARK = "\nkernelpad-reply "
MODULE = "notebook"

requests = os.fdopen(os.dup(0), encoding="utf-8")
replies = os.fdopen(os.dup(2), "w", encoding="utf-8")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(1, 2)
sys.stdout = sys.stderr = open(1, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115


def reply(**fields: Any) -> None:
    """Send one reply, after all that has been printed."""
    sys.stdout.flush()
    replies.write(MARK + json.dumps(fields) + "\n")
    replies.flush()


try:
    import numpy as np
except ImportError:
    reply(lacks="NumPy")
    sys.exit()


class BadResult(Exception):
    """A function has returned something else than the notebook needs."""


class Server:
    """Holds the notebook's module, and watches which of the user's files it reads."""

    def __init__(self) -> None:
        self.module = types.ModuleType(MODULE)
        self.names: set[str] = set()
        self.reads: set[str] = set()
        self.search_path = list(sys.path)
        # Python's own files are taken not to change, and ours are no input.
        installed = [os.path.dirname(os.__file__), site.getusersitepackages(),
                     *site.getsitepackages(), os.environ.get("TMPDIR", "/dev"), "/dev", "/proc"]
        self.ignored = tuple(os.path.join(folder, "") for folder in installed)
        sys.addaudithook(self.watch)

    def watch(self, event: str, args: tuple[Any, ...]) -> None:
        """Note each file that is opened only for reading."""
        if event != "open" or isinstance(args[0], int) or args[2] & (os.O_WRONLY | os.O_RDWR):
            return
        path = os.path.abspath(os.fsdecode(args[0]))
        if path.endswith(".pyc") and "__pycache__" in path:
            folder, name = os.path.split(path)
            path = os.path.join(os.path.dirname(folder), name.split(".")[0] + ".py")
        if not path.startswith(self.ignored):
            self.reads.add(path)

    def load(self, folder: str, parts: list[dict[str, str]]) -> None:
        """Run the notebook's code in a new module, with the user's own imports made afresh."""
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if file in self.reads and file.endswith(".py"):
                del sys.modules[name]
        os.chdir(folder)
        sys.path[:] = [folder, *(part["folder"] for part in parts if part["folder"]),
                       *self.search_path]
        sys.path_importer_cache.clear()
        self.reads = set()
        self.names = {part["name"] for part in parts}
        self.module = sys.modules[MODULE] = types.ModuleType(MODULE)
        for part in parts:
            name, source = part["name"], bytes.fromhex(part["bytes"])
            lines = source.decode("utf-8-sig", "replace").splitlines(keepends=True)
            linecache.cache[name] = (len(source), None, lines, name)
            self.module.__file__ = os.path.join(folder, name)
            code = compile(source, name, "exec", dont_inherit=True)
            exec(code, vars(self.module))  # noqa: S102 (running the user's code is the job)

    def call(self, request: dict[str, Any]) -> list[str]:
        """Call a function and write its results. Return their dtypes."""
        seed = int(request["seed"])
        random.seed(seed)
        np.random.seed(seed % 2**32)
        operands = request["operands"]
        returned = getattr(self.module, request["function"])(
            *(value_of(one) for one in operands if one["positional"]),
            **{one["name"]: value_of(one) for one in operands if not one["positional"]})

        wanted = request["results"]
        values = split(returned, [one["name"] for one in wanted])
        arrays = [fitted(value, one) for value, one in zip(values, wanted)]
        for array, one in zip(arrays, wanted):
            with open(one["file"], "wb") as file:
                file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        return [array.dtype.name for array in arrays]

    def describe(self, error: BaseException) -> dict[str, Any]:
        """The exception, its innermost line in the notebook, and the calls that led there."""
        frames = [frame for frame in traceback.extract_tb(error.__traceback__)
                  if frame.filename != "<string>"]
        places = [(frame.filename, frame.lineno) for frame in frames]
        text = str(error)
        if isinstance(error, SyntaxError) and error.filename in self.names:
            places.append((str(error.filename), error.lineno))
            text = error.msg
        file, line = ([("", 0)] + [place for place in places if place[0] in self.names])[-1]
        if len(frames) > 1:
            print("Traceback (most recent call last):", "".join(traceback.format_list(frames)),
                  sep="\n", end="")
        name = type(error).__name__
        return {"error": f"{name}: {text}" if text else name, "file": file, "line": line}


def value_of(operand: dict[str, Any]) -> Any:
    """A number, or an array that the function may change without harm."""
    if "number" in operand:
        return {"int": int, "float": float, "complex": complex}[operand["type"]](operand["number"])
    if not operand["file"]:
        return np.empty(operand["shape"], operand["dtype"])
    with open(operand["file"], "rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, operand["dtype"]).reshape(operand["shape"])


def split(returned: Any, names: list[str]) -> list[Any]:
    """One value for each name."""
    if returned is None and names:
        raise BadResult(f"returned nothing. End it with 'return' and the values for {names[0]}.")
    if not names and returned is not None:
        raise BadResult("returned a value, and the step has no 'writes' to take it.")
    is_several = isinstance(returned, tuple) or (isinstance(returned, list) and len(names) > 1)
    if len(names) == 1 and not (is_several and all(np.ndim(one) for one in returned)):
        return [returned]
    values = list(returned) if is_several else [returned] if names else []
    if len(values) != len(names):
        count = f"{len(values)} arrays" if is_several else "one array"
        raise BadResult(f"returned {count}, in place of one for each of: {', '.join(names)}.")
    return values


def numbers_of(value: Any) -> Any:
    """The value as an array of a type that a kernel can have."""
    array = np.asarray(value)
    # NumPy makes floats of a list whose integers don't all fit int64.
    if array.dtype.kind == "f" and isinstance(value, (list, tuple)):
        exact = np.array(value, dtype=object)
        array = exact if all(isinstance(one, int) for one in exact.flat) else array
    if array.dtype.kind == "O" and all(isinstance(one, (int, np.integer)) for one in array.flat):
        low, high = min(array.flat, default=0), max(array.flat, default=0)
        if low < -2**63 or high >= (2**63 if low < 0 else 2**64):
            raise BadResult("returned an integer that needs more than 64 bits.")
        return array.astype(np.int64 if low < 0 else np.uint64)
    if array.dtype.kind not in "biufc":
        raise BadResult(f"returned {type(value).__name__} of type {array.dtype}, and not numbers.")
    widest = {"f": 8, "c": 16}.get(array.dtype.kind, 8)
    return array.astype(f"={array.dtype.kind}{min(array.dtype.itemsize, widest)}", copy=False)


def fitted(value: Any, wanted: dict[str, Any]) -> Any:
    """The value with the wanted shape and dtype, if it can have them without a loss."""
    array, name, shape = numbers_of(value), wanted["name"], tuple(wanted["shape"])
    own, other = ([length for length in one if length != 1] for one in (array.shape, shape))
    # A kernel's arrays are often flat.
    if own != other and (min(len(own), len(other)) > 1 or array.size != np.prod(shape)):
        raise BadResult(f"returned the shape {array.shape}, and {name} has the shape {shape}.")
    if not wanted["dtype"]:
        return array
    dtype = np.dtype(wanted["dtype"])
    if array.dtype.kind == "c" and dtype.kind != "c":
        raise BadResult(f"returned complex numbers, and {name} holds {dtype}.")
    with np.errstate(all="ignore"):
        converted = array.astype(dtype, copy=False)
    if dtype.kind in "biu" and not np.can_cast(array.dtype, dtype):
        lost = np.flatnonzero((converted != array) | ((converted < 0) != (array < 0)))
        if lost.size:
            raise BadResult(f"returned {array.flat[lost[0]]} for element {lost[0]} of {name}, "
                            f"which {dtype} can't hold. Round or convert it, as with astype.")
    return converted


def serve() -> None:
    """Answer requests until the worker ends."""
    server = Server()
    reply(ready=True)
    for line in requests:
        request = json.loads(line)
        try:
            if "parts" in request:
                server.load(request["folder"], request["parts"])
            reply(dtypes=server.call(request), reads=sorted(server.reads))
        except BadResult as error:
            code = getattr(getattr(server.module, request["function"]), "__code__", None)
            place = {"file": code.co_filename, "line": code.co_firstlineno} if code else {}
            reply(error=f"{request['function']}() {error}", **place)
        except BaseException as error:  # noqa: BLE001
            reply(**server.describe(error))


serve()
