"""The drivers that `run` tries. Each is installed into a folder of its own, without root."""

import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from debian import Index


@dataclass
class Driver:
    """How to start a program so that it finds just this driver."""

    platform: str  # a part of the platform's name
    environment: dict[str, str]
    launcher: list[str] = field(default_factory=list)
    needless: str = "Simulator"  # a pattern of the operations' tests that say nothing about it


def installed(folder: Path, install: Callable[[], object]) -> Path:
    """Installs once. What an interrupted attempt has left is removed."""
    mark = folder / "installed"
    if not mark.exists():
        print(f"Installing into {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        install()
        mark.touch()
    return folder


def from_conda_forge(package: str, platform: str, folder: Path) -> Driver:
    def install() -> None:
        if not shutil.which("micromamba"):
            raise OSError(
                f"{package} comes from conda-forge, which needs micromamba, and that is not on the "
                "PATH. Install it as the Mamba project's manual says, or choose other drivers."
            )
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        subprocess.run(["micromamba", "create", *options, "--prefix", folder, package], check=True)

    installed(folder, install)
    return Driver(platform, {"OCL_ICD_VENDORS": f"{folder}/etc/OpenCL/vendors/"})


def intel(folder: Path) -> Driver:
    driver = from_conda_forge("intel-opencl-rt=2026", "Intel", folder / "intel")
    # It needs a newer C++ library than Debian has.
    driver.environment["LD_PRELOAD"] = f"{folder}/intel/lib/libstdc++.so.6"
    return driver


def rusticl(folder: Path, release: int, **settings: str) -> Driver:
    """The programs see that release's /usr, and take the libraries that it lacks from ours."""
    if not shutil.which("bwrap"):
        raise OSError("rusticl runs inside bubblewrap: packaging/install-packages drivers")
    root = folder / f"rusticl-debian-{release}"
    # A lesson needs PyOpenCL, a test the locale C.UTF-8, and the simulator Clang's headers.
    packages = ["mesa-opencl-icd", "python3-pyopencl", "libc-bin", "libclang-common-19-dev"]
    installed(root, lambda: Index(release, "main", folder).unpack(packages, root))
    ours = folder / "our-usr"
    ours.mkdir(exist_ok=True)
    lib = f"lib/{sysconfig.get_config_var('MULTIARCH')}"
    libraries = f"/usr/{lib}:/usr/{lib}/blas:/usr/{lib}/lapack:{ours}/{lib}"
    return Driver(
        "rusticl",
        {
            "OCL_ICD_VENDORS": f"{root}/etc/OpenCL/vendors/rusticl.icd",
            "RUSTICL_ENABLE": "llvmpipe",
            "KERNELPAD_PYTHON": "/usr/bin/python3",
            **settings,
        },
        ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--ro-bind", "/usr", str(ours)]
        + ["--ro-bind", f"{root}/usr", "/usr", "--setenv", "LD_LIBRARY_PATH", libraries],
        # The second is of the CPU's transpose alone, which rusticl never gets.
        "Simulator|lowStripsFinish",
    )


DRIVERS: dict[str, Callable[[Path], Driver]] = {
    "pocl": lambda folder: from_conda_forge("pocl=7", "Portable", folder / "pocl"),
    "intel": intel,
    "rusticl": lambda folder: rusticl(folder, 13, RUSTICL_FEATURES="fp64"),
    "rusticl-gpu": lambda folder: rusticl(
        folder, 13, RUSTICL_FEATURES="fp64", RUSTICL_DEVICE_TYPE="gpu"
    ),
    "rusticl-22": lambda folder: rusticl(folder, 12, LP_CL="1"),
}
