"""The packages of any Debian release, read with apt but without root, and installed nowhere."""

import os
import subprocess
from pathlib import Path

CODE_NAMES = {12: "bookworm", 13: "trixie"}


class Index:
    """One release's package index, kept in a folder. It is fetched again if it has changed."""

    def __init__(self, release: int, sections: str, folder: Path) -> None:
        self.folder = folder / f"debian-{release}-{sections.replace(' ', '-')}"
        for name in ("lists/partial", "archives/partial"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        mirror = os.environ.get("DEBIAN_MIRROR", "http://deb.debian.org/debian")
        (self.folder / "sources.list").write_text(
            "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
            f"{mirror} {CODE_NAMES[release]} {sections}\n"
        )
        self.apt("update", "--error-on=any")

    def apt(self, *arguments: str) -> str:
        """Runs apt-get as on a system with nothing installed. Raises OSError with its message."""
        settings = {
            "Dir::Etc::SourceList": self.folder / "sources.list",
            "Dir::Etc::SourceParts": "/dev/null",
            "Dir::State::Lists": self.folder / "lists",
            "Dir::State::status": "/dev/null",
            "Dir::Cache": self.folder,
            "Debug::NoLocking": "true",
            "Acquire::Languages": "none",
            "Acquire::Retries": "3",
            "APT::Install-Recommends": "false",
        }
        options = [f"-o{name}={value}" for name, value in settings.items()]
        done = subprocess.run(
            ["apt-get", "-qq", *options, *arguments],
            cwd=self.folder / "archives",
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise OSError(f"apt-get {' '.join(arguments)}: {done.stderr.strip()}")
        return done.stdout

    def download(self, package: str) -> Path:
        self.apt("download", package)
        return max((self.folder / "archives").glob(f"{package}_*.deb"), key=os.path.getmtime)

    def unpack(self, packages: list[str], root: Path) -> None:
        """Puts the files of the packages, and of all that they depend on, below `root`/usr."""
        for name in ("bin", "lib", "lib64", "sbin"):
            (root / "usr" / name).mkdir(parents=True)
            (root / name).symlink_to(f"usr/{name}")
        self.apt("install", "--download-only", *packages)
        for archive in (self.folder / "archives").glob("*.deb"):
            files = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", archive])
            subprocess.run(
                ["tar", "-x", "--keep-directory-symlink", "-C", root], input=files, check=True
            )
            archive.unlink()
