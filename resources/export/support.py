"""Small helpers for the main program."""


#: math
import math

#: random
import random

#: Callable
from collections.abc import Callable

#:
from typing import Any

import numpy as np
import pyopencl as cl

# As in a kernel, 1 / 0 is infinite and sqrt(-1) is NaN, with no warning.
np.seterr(all="ignore")


def choose_device(platforms: list[cl.Platform], wanted: str) -> cl.Device:
    """The best device that `wanted` names: "1:0", "gpu", "cpu" or part of a name."""
    kinds = {"gpu": cl.device_type.GPU, "accelerator": cl.device_type.ACCELERATOR,
             "cpu": cl.device_type.CPU}
    matches = []
    listing = ""
    for p, platform in enumerate(platforms):
        try:
            devices = platform.get_devices()
        except cl.Error:  # a driver without hardware
            continue
        for d, device in enumerate(devices):
            name = f"{device.name} ({platform.name})"
            listing += f"\n  {p}:{d}  {name}"
            if wanted.lower() in kinds:
                fits = bool(device.type & kinds[wanted.lower()])
            else:
                fits = wanted == f"{p}:{d}" or wanted.lower() in name.lower()
            if fits:
                matches.append(device)
    if not matches:
        raise SystemExit(f"No OpenCL device matches '{wanted}'. Name one of these:{listing}")
    return max(matches, key=lambda device: (
        "llvmpipe" not in device.name,  # a GPU in software
        [bool(device.type & kind) for kind in kinds.values()],
        not device.host_unified_memory, device.global_mem_size))
#: wide


def wide(x: Any) -> Any:
    """Array elements with 64 bits, so that sums and products neither wrap nor lose digits."""
    if x.dtype.kind in "biu":
        return x.astype(np.int64) if x.ndim else int(x)
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64)
#: splitmix


def splitmix(seed: Any, n: Any) -> Any:
    """Output number n of the random generator SplitMix64."""
    u = np.uint64
    z = np.asarray(seed).astype(u) + (np.asarray(n).astype(u) + u(1)) * u(0x9E3779B97F4A7C15)
    z = (z ^ z >> u(30)) * u(0xBF58476D1CE4E5B9)
    z = (z ^ z >> u(27)) * u(0x94D049BB133111EB)
    return z ^ z >> u(31)
#: unit


def unit(bits: Any, digits: int = 53) -> Any:
    """The top bits as a fraction from 0 up to 1."""
    return (bits >> np.uint64(64 - digits)) / 2.0**digits
#: fill_random


def fill_random(array: Any, seed: int) -> None:
    """Floats from 0 up to 1, or integers from 0 to 99."""
    parts = array.reshape(-1).view(array.real.dtype)
    bits = splitmix(seed, np.arange(parts.size))
    if parts.dtype.kind == "f":
        parts[:] = unit(bits, np.finfo(parts.dtype).nmant + 1)
    elif parts.dtype.kind == "b":
        parts[:] = bits >> np.uint64(63)
    else:
        parts[:] = (bits >> np.uint64(32)) * np.uint64(100) >> np.uint64(32)
#: fill_normal


def fill_normal(array: Any, seed: int) -> None:
    """Normally distributed values, by the Box-Muller transform."""
    i = np.arange(array.size).reshape(array.shape)
    radius = np.sqrt(-2 * np.log(1 - unit(splitmix(seed, 2 * i))))
    turn = np.exp(2j * np.pi * unit(splitmix(seed, 2 * i + 1)))
    array[...] = radius * (turn if array.dtype.kind == "c" else turn.real)
#: rand


def rand(seed: int, *keys: Any) -> Any:
    """A random fraction that depends only on the seed and the keys."""
    for key in keys:
        seed = splitmix(seed, key)
    return unit(seed)
#: seed_random


def seed_random(seed: int) -> None:
    """Seed NumPy's and Python's random numbers, as Kernelpad does before it calls a function."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
#: select


def select(array: Any, condition: Any) -> Any:
    """The flat indices of the elements for which the condition holds."""
    return np.flatnonzero(np.broadcast_to(condition, array.shape))
#: tabulate


def tabulate(array: Any, element: Callable[..., Any], at: Any = None) -> Any:
    """element(i, i0, i1, ...) for each place, or those `at` lists, if NumPy can't do it at once."""
    wanted = range(array.size) if at is None else set(at.tolist())
    values = [element(i, *place) for i, place in enumerate(np.ndindex(array.shape)) if i in wanted]
    whole = all(isinstance(value, int) for value in values)
    return np.array(values, object if whole else None).reshape(array.shape if at is None else -1)
#: mean


def mean(values: Any) -> Any:
    total, count = 0.0, 0
    for value in values:
        total, count = total + value, count + 1
    return np.divide(total, count)
#: either


def either(x: Any, y: Any) -> Any:
    """`x or y` for each element."""
    return np.where(x != 0, x, y)
#: divup


def divup(x: Any, y: Any) -> Any:
    """x / y, rounded up."""
    return -(-x // y)
#: roundup


def roundup(x: Any, y: Any) -> Any:
    """The first multiple of y from x on."""
    return -(-x // y) * y
#: make_complex


def make_complex(x: Any, y: Any) -> Any:
    return np.vectorize(complex, otypes=[complex])(x, y)[()]
#: erf


def erf(x: Any) -> Any:
    return np.vectorize(math.erf, otypes=[float])(x)[()]
#: erfc


def erfc(x: Any) -> Any:
    return np.vectorize(math.erfc, otypes=[float])(x)[()]
#: gamma


def gamma(x: Any) -> Any:
    def of_one(value: float) -> float:
        try:
            return math.gamma(value)
        except (ValueError, OverflowError):  # at a pole, or past the largest float
            return math.nan if value <= -1 else math.copysign(math.inf, value)

    return np.vectorize(of_one, otypes=[float])(x)[()]
#: define


def define(name: str, value: Any) -> str:
    """The compiler option that makes `name` a macro for this number."""
    return f"-D{name}=" + str(value).replace("inf", "INFINITY").replace("nan", "NAN")
#: pack


def pack(size: int, fields: dict[int, Any]) -> bytes:
    """A struct of `size` bytes, with each field at its offset."""
    data = bytearray(size)
    for offset, value in fields.items():
        data[offset:offset + value.nbytes] = value.tobytes()
    return bytes(data)
#: Picture


class Picture:
    """An OpenCL image for an array's pixels. It always has four channels if the array has three."""

    def __init__(self, context: cl.Context, array: Any, dimensions: int, normalized: bool) -> None:
        self.shape = array.shape[:dimensions]
        self.size = self.shape[::-1]  # OpenCL names the width first
        self.channels = array.shape[-1] if array.ndim > dimensions else 1
        self.opaque = np.iinfo(array.dtype).max if normalized else 1
        kind = {"u": "UNORM" if normalized else "UNSIGNED",
                "i": "SNORM" if normalized else "SIGNED"}.get(array.dtype.kind)
        floats = "FLOAT" if array.itemsize == 4 else "HALF_FLOAT"
        element = getattr(cl.channel_type, f"{kind}_INT{8 * array.itemsize}" if kind else floats)
        order = {1: cl.channel_order.R, 2: cl.channel_order.RG}.get(self.channels)
        flags = cl.mem_flags.READ_WRITE
        image_type = getattr(cl.mem_object_type, f"IMAGE{dimensions}D")
        known = cl.get_supported_image_formats(context, flags, image_type)
        self.stored = self.channels
        if order is None or cl.ImageFormat(order, element) not in known:
            order, self.stored = cl.channel_order.RGBA, 4
        create = getattr(cl, "create_image", cl.Image)  # the newer name, from PyOpenCL 2024.3
        self.image = create(context, flags, cl.ImageFormat(order, element), shape=self.size)

    def write(self, queue: cl.CommandQueue, array: Any) -> None:
        pixels = np.zeros((*self.shape, self.stored), array.dtype)
        pixels[..., 3:] = self.opaque
        pixels[..., :self.channels] = array.reshape(*self.shape, self.channels)
        if len(self.size) == 1:
            self.mapped(queue, pixels)[...] = pixels
        else:
            cl.enqueue_copy(queue, self.image, pixels, origin=(0, 0, 0), region=self.size)

    def read(self, queue: cl.CommandQueue, array: Any) -> None:
        pixels = np.empty((*self.shape, self.stored), array.dtype)
        if len(self.size) == 1:
            pixels = self.mapped(queue, pixels)
        else:
            cl.enqueue_copy(queue, pixels, self.image, origin=(0, 0, 0), region=self.size)
        array[...] = pixels[..., :self.channels].reshape(array.shape)

    def mapped(self, queue: cl.CommandQueue, like: Any) -> Any:
        """The pixels of a 1-D image, which enqueue_copy refuses. Dropping them unmaps them."""
        flags = cl.map_flags.READ | cl.map_flags.WRITE
        return cl.enqueue_map_image(queue, self.image, flags, (0,), self.size,
                                    like.shape, like.dtype)[0]
#: check


def typical_size(values: Any) -> Any:
    """The upper quartile of the distinct magnitudes, unless they are few or span a wide range."""
    sizes = np.unique(np.abs(values[values != 0]))
    if sizes.size == 0:
        return 0
    size = min(sizes[(sizes.size - 1) * 3 // 4], 500 * sizes[sizes.size // 50])
    return size if sizes.size >= 8 or values.size == 1 else min(size, 1)


def check(name: str, got: Any, want: Any, rtol: Any, atol: Any = None, nan_matches: bool = True,
          at: Any = None) -> bool:
    """Whether |got - want| <= atol + rtol * |want|. By default atol is rtol * the typical size."""
    got, want = np.asarray(got), np.asarray(want)
    if got.dtype.kind in "fc":  # a correctly rounded result has no error
        want = want.astype(np.result_type(got.dtype, np.complex64)
                           if want.dtype.kind == "c" else got.dtype)
    if at is not None:
        got = got.flat[at]
    got, want = got.ravel(), np.broadcast_to(want, got.shape).ravel()
    if got.size == 0:
        print(f"{name}: FAILED: no element is selected.")
        return False
    x, y = (v.astype(np.clongdouble if v.dtype.kind == "c" else np.longdouble) for v in (got, want))
    finite = np.isfinite(y)
    if atol is None:
        atol = rtol * typical_size(y[finite]) if rtol else 0
    close = finite & (np.abs(x - y) <= atol + rtol * np.abs(y))
    wrong = np.flatnonzero(~(close | (x == y) | (np.isnan(x) & np.isnan(y) & nan_matches)))
    if wrong.size:
        first = wrong[0]
        print(f"{name}: FAILED in {wrong.size} of {got.size}. Element "
              f"{first if at is None else at[first]} is {got[first]}, expected {want[first]}.")
    else:
        print(f"{name}: passed, {got.size} compared.")
    return wrong.size == 0
