"""Makes programs and libraries of this system run on any that has glibc 2.31 or later.

All that they load but the C library is copied to one folder, under names that no library of the
host has. What ties a file to a newer glibc is the versions that it asks for. Nearly all of those
mark only a function's move from libpthread or libdl into libc, so they are taken off, and those two
libraries are asked for. The few functions that are really new come from old_libc.c.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

OLDEST = (2, 31)
WEAK = ("v", "w")
OF_HOST_OR_DTQ = re.compile(r"lib(c|m|dl|pthread|rt)\.so\.\d|ld-linux.*|libdtq.*")
# They are loaded by these names, when a trace first needs them.
LOADED_LATER = [
    "libbabeltrace2.so.0",
    "libbz2.so.1.0",
    "libdw.so.1",
    "liblz4.so.1",
    "liblzma.so.5",
    "libtracecmd.so.1",
]
PLUGINS = [f"babeltrace2/plugins/babeltrace-plugin-{name}.so" for name in ("ctf", "utils")]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_too_new(version: str) -> bool:
    numbers = re.fullmatch(r"GLIBC_(\d+)\.(\d+).*", version)
    return numbers is not None and (int(numbers[1]), int(numbers[2])) > OLDEST


def symbols_of(file: Path, *flags: str) -> list[tuple[str, str, str]]:
    """Gives the kind, the name and the version of each."""
    return re.findall(r" (\w) ([^@\s]+)@*(\S*)$", output_of("llvm-nm-19", "-D", *flags, file), re.M)


def elf_hash(name: bytes) -> bytes:
    value = 0
    for byte in name:
        value = (value << 4) + byte
        value = (value ^ (value >> 24 & 0xF0)) & 0x0FFFFFFF
    return value.to_bytes(4, "little")


@contextmanager
def section_of(file: Path, section: str) -> Iterator[bytearray]:
    """What is done to the bytes is written back."""
    listing = output_of("llvm-readelf-19", "--sections", "--wide", file)
    place = re.search(rf" {re.escape(section)} +\S+ +\w+ (\w+) (\w+)", listing)
    assert place is not None, f"{file} has no {section}"
    with file.open("r+b") as stream:
        stream.seek(int(place[1], 16))
        content = bytearray(stream.read(int(place[2], 16)))
        yield content
        stream.seek(int(place[1], 16))
        stream.write(content)


def edit_section(file: Path, section: str, changes: dict[bytes, bytes]) -> None:
    with section_of(file, section) as content:
        for old, new in changes.items():
            content[:] = content.replace(old, new.ljust(len(old), b"\0"))


def end_unique_symbols(file: Path) -> None:
    """All of a process would share one, so Python's other modules could mix two libstdc++."""
    symbol_size, binding_place, unique, weak = 24, 4, 10, 2
    with section_of(file, ".dynsym") as table:
        for place in range(binding_place, len(table), symbol_size):
            if table[place] >> 4 == unique:
                table[place] = weak << 4 | table[place] & 15


def private_name(library: str) -> str:
    """It is as long as the other, so it can take its place in a file."""
    return re.sub(r"^lib(?!dtq)", "dtq", library)


def renaming(libraries: list[str]) -> dict[bytes, bytes]:
    return {f"{each}\0".encode(): private_name(each).encode() for each in libraries}


class Bundle:
    """The folder for the libraries, which it takes from the system at `root`."""

    def __init__(self, folder: Path, root: Path, machine: str, old_libc: Path) -> None:
        self.folder = folder
        self.originals: list[Path] = []
        self._places = [root / top / f"{machine}-linux-gnu" for top in ("usr/lib", "lib")]
        self._old_libc = old_libc.name
        # One that every part of the C library has.
        self._old_version = b"GLIBC_2.4" if machine == "x86_64" else b"GLIBC_2.17"
        defined = symbols_of(old_libc, "--defined-only")
        for part in ("libc.so.6", "libm.so.6"):
            defined += symbols_of(self._find(part), "--defined-only")
        self._on_any_host = {name for _, name, version in defined if not is_too_new(version)}
        folder.mkdir(parents=True, exist_ok=True)
        self.free_from_new_glibc(Path(shutil.copy(old_libc, folder)))
        for name in LOADED_LATER:
            self._add(name, private_name(name))
        for name in PLUGINS:
            self._add(name, name)

    def adapt_dtq(self, file: Path) -> None:
        edit_section(file, ".rodata", renaming(LOADED_LATER))
        edit_section(file, ".dynstr", {b"__libc_start_main": b"dtq_start_program"})
        self.adapt(file)

    def adapt(self, file: Path) -> None:
        """Has it take its libraries from the folder, and brings them there."""
        self.free_from_new_glibc(file)
        end_unique_symbols(file)
        needed = output_of("patchelf", "--print-needed", file).split()
        others = [name for name in needed if not OF_HOST_OR_DTQ.fullmatch(name)]
        for name in others:
            self._add(name, private_name(name))
        own_name = output_of("llvm-readelf-19", "--dynamic", file)
        edit_section(file, ".dynstr", renaming(others + re.findall(r"soname: \[(.*)]", own_name)))
        # Each is put before all that were there.
        for library in (self._old_libc, "libpthread.so.0", "libdl.so.2", "libc.so.6"):
            output_of("patchelf", "--add-needed", library, file)
        way = os.path.relpath(self.folder, file.parent)
        # The wheel has libdtq in the second. A program that has capabilities from its file is
        # allowed only the third.
        places = [f"$ORIGIN/{way}", f"$ORIGIN/{way}/..", "/usr/local/lib/dtq"]
        output_of("patchelf", "--set-rpath", ":".join(places), file)

    def free_from_new_glibc(self, file: Path) -> None:
        imports = [each for each in symbols_of(file) if is_too_new(each[2])]
        for kind, name, _ in imports:
            if kind not in WEAK and name not in self._on_any_host:
                raise SystemExit(f"{file.name} needs {name}; add that to old_libc.c")
        if imports:
            flags = [word for _, name, _ in imports for word in ("--clear-symbol-version", name)]
            output_of("patchelf", *flags, file)
            versions = {version.encode() for _, _, version in imports}
            edit_section(file, ".dynstr", {each: self._old_version for each in versions})
            hashes = {elf_hash(each): elf_hash(self._old_version) for each in versions}
            edit_section(file, ".gnu.version_r", hashes)

    def _find(self, name: str) -> Path:
        return next(place / name for place in self._places if (place / name).exists())

    def _add(self, name: str, new_name: str) -> None:
        copy = self.folder / new_name
        if not copy.exists():
            self.originals.append(self._find(name))
            copy.parent.mkdir(parents=True, exist_ok=True)
            self.adapt(Path(shutil.copy(self._find(name), copy)))
