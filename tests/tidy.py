#!/usr/bin/env python3
"""Runs clang-tidy on the files named on standard input. Usage: tidy.py BUILD_FOLDER

A file is passed over if it was found clean before, with the same flags, checks and linter, and with
the same content in it and in all that it includes.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
CLEAN = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "dtq" / "tidy"


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_commands(build: Path, files: set[str]) -> dict[str, str]:
    """The linter cannot read another version's precompiled headers, so it goes without them."""
    text = (build / "compile_commands.json").read_text()
    text = re.sub(r" -Xclang -include(-pch)? -Xclang \S*cmake_pch\S*", "", text)
    entries = {entry["file"]: entry for entry in json.loads(text) if entry["file"] in files}
    (build / "lint").mkdir(exist_ok=True)
    (build / "lint/compile_commands.json").write_text(json.dumps(list(entries.values())))
    return {file: entry["command"] for file, entry in entries.items()}


def find_includes(build: Path) -> dict[str, list[str]]:
    database = f"-compilation-database={build}/lint/compile_commands.json"
    scan = json.loads(output_of("clang-scan-deps-19", database, "-format=experimental-full"))
    commands = [command for unit in scan["translation-units"] for command in unit["commands"]]
    return {command["input-file"]: command["file-deps"] for command in commands}


@functools.cache
def digest_of(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def main() -> int:
    build = Path(sys.argv[1])
    files = {str(Path(line).resolve()) for line in sys.stdin.read().splitlines()}
    files = {file for file in files if not file.endswith(".h")}
    commands = write_commands(build, files)
    includes = find_includes(build)
    linter = output_of(TIDY, "--version")
    CLEAN.mkdir(parents=True, exist_ok=True)

    def is_clean(file: str) -> bool:
        if file not in commands:
            print(f"{file} is not built here, so it is skipped")
            return True
        settings = [str(folder / ".clang-tidy") for folder in Path(file).parents]
        read = includes[file] + [path for path in settings if os.path.exists(path)]
        facts = [linter, commands[file].replace(str(ROOT), ""), *map(digest_of, read)]
        mark = CLEAN / hashlib.sha256("\n".join(facts).encode()).hexdigest()
        if not mark.exists():
            command = [TIDY, "--quiet", "-p", str(build / "lint"), file]
            run = subprocess.run(command, capture_output=True, text=True)
            if run.returncode != 0:
                print(run.stdout or run.stderr, end="", flush=True)
                return False
            mark.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(is_clean, sorted(files)))) else 1


if __name__ == "__main__":
    sys.exit(main())
