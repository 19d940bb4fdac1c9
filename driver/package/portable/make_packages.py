"""Makes a build's portable packages: the program's tarball, the C++ library's, and the wheel."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

from bundle import OLDEST, Bundle, output_of

SOURCE = Path(__file__).resolve().parents[3]


def copy_licences(originals: list[Path], root: Path, folder: Path) -> None:
    """A sysroot does not say which package has a file, but Debian names one after its library."""
    for original in originals:
        if original.name.startswith("lib"):
            stem = re.sub(r"[-_.]", "", original.name.split(".so")[0].lower())
            stem = {"libz": "zlib1g", "libgmodule20": "libglib20"}.get(stem, stem)
            terms = min(
                path
                for path in root.glob("usr/share/doc/*/copyright")
                if re.match(re.escape(stem) + r"($|\d|dev)", re.sub(r"[-_.]", "", path.parent.name))
            )
            shutil.copy(terms, folder / terms.parent.name)


def make_tarball(archive: Path, top: Path, files: list[Path]) -> None:
    names = sorted(str(file.relative_to(top.parent)) for file in files)
    owner = ["--owner=0", "--group=0", "--numeric-owner", "--mode=a+rX"]
    output_of("tar", "-C", top.parent, *owner, "-I", "gzip -9", "-cf", archive, *names)


def make_tarballs(tree: Path, packages: Path) -> None:
    """The library has its own copy of LLVM, and would double what most users must fetch."""
    patterns = ["lib/libdtq.so*", "lib/cmake/dtq/dtq-library*", "include/dtq/*"]
    library = {file for each in patterns for file in tree.glob(each) if file.name != "probe.h"}
    rest = [file for file in tree.rglob("*") if not file.is_dir() and file not in library]
    make_tarball(packages / f"{tree.name}.tar.gz", tree, rest)
    make_tarball(packages / f"dtq-library{tree.name.removeprefix('dtq')}.tar.gz", tree, [*library])


def make_wheel(tree: Path, bundle: Bundle, options: argparse.Namespace, packages: Path) -> None:
    content = tree.with_name("wheel")
    module = content / "dtq"
    shutil.copytree(options.build / "python/dtq", module, ignore=shutil.ignore_patterns("__py*"))
    # The library finds the others in the folder dtq, beside it.
    bundle.folder = Path(shutil.copytree(bundle.folder, module / "lib/dtq"))
    output_of("llvm-strip-19", module / "libbridge.so")
    bundle.adapt(module / "libbridge.so")
    soname = output_of("patchelf", "--print-soname", tree / "lib/libdtq.so").strip()
    shutil.copy(tree / "lib/libdtq.so", module / "lib" / soname)

    facts = content / f"dtq-{options.version}.dist-info"
    shutil.copytree(tree / "share/doc/dtq/licences", facts / "licenses")
    for name in ("LICENSE", "copyright"):
        shutil.copy(tree / "share/doc/dtq" / name, facts / "licenses")
    (facts / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: dtq\nVersion: {options.version}\n"
        "Summary: DTrace's D language over recorded traces and running processes\n"
        "License: Apache-2.0\nRequires-Python: >=3.9\nDescription-Content-Type: text/markdown\n\n"
        + (SOURCE / "docs/python.md").read_text()
    )
    (facts / "WHEEL").write_text(
        "Wheel-Version: 1.0\nGenerator: dtq\nRoot-Is-Purelib: false\n"
        f"Tag: py3-none-manylinux_{OLDEST[0]}_{OLDEST[1]}_{options.machine}\n"
    )
    output_of(sys.executable, "-m", "wheel", "pack", content, "--dest-dir", packages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("build", "root", "old-libc"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    for name in ("version", "machine"):
        parser.add_argument(f"--{name}", required=True)
    options = parser.parse_args()
    packages = options.build / "packages"
    packages.mkdir(exist_ok=True)

    with tempfile.TemporaryDirectory() as work:
        tree = Path(work, f"dtq-{options.version}-linux-{options.machine}")
        flags = ["--component", "main", "--strip", "--prefix"]
        output_of("cmake", "--install", options.build, *flags, tree)
        bundle = Bundle(tree / "lib/dtq", options.root, options.machine, options.old_libc)
        bundle.adapt_dtq(tree / "bin/dtq")
        bundle.adapt_dtq((tree / "lib/libdtq.so").resolve())
        # It goes into other people's programs, and so must need nothing of the bundle.
        bundle.free_from_new_glibc((tree / "lib/libdtq-probe.so").resolve())
        copy_licences(bundle.originals, options.root, tree / "share/doc/dtq/licences")
        make_tarballs(tree, packages)
        make_wheel(tree, bundle, options, packages)


if __name__ == "__main__":
    main()
