"""Calls fsync from many kinds of frame, and first adds Python's own view of the stack to `stacks`."""
import asyncio
import gc
import os
import subprocess
import sys
import threading

log = os.open("stacks", os.O_WRONLY | os.O_CREAT | os.O_APPEND)


def spell(frame, line):
    path = frame.f_code.co_filename
    kept = 2 if path.endswith("/__init__.py") else 1
    text = "/".join(path.split("/")[-kept:]) + "`" + frame.f_code.co_qualname
    return f"{text} at {path}:{line}\n" if "lines" in sys.argv else text + "\n"


def mark():
    frame = sys._getframe()
    text = spell(frame, frame.f_lineno + 5)
    while frame := frame.f_back:
        text += spell(frame, frame.f_lineno)
    os.write(log, text.encode() + b"\n")
    try:
        os.fsync(999)
    except OSError:
        return 0


class Shop:
    def __init__(self):
        mark()

    @property
    def stock(self):
        return sorted([1], key=lambda item: mark())

    def __del__(self):
        mark()


def inner():
    try:
        yield mark()
    except KeyError:
        yield mark()


def outer():
    yield from inner()


async def serve():
    await asyncio.sleep(0)
    mark()


async def gather():
    await asyncio.gather(serve(), serve())


def descend(depth):
    return descend(depth - 1) if depth else mark()


def größe():
    def 大小():
        mark()

    大小()


def in_children():
    thread = threading.Thread(target=größe)
    thread.start()
    thread.join()
    if os.fork() == 0:
        Shop().stock
        os._exit(0)
    os.wait()
    subprocess.run([sys.executable, "-I", __file__, "child", *sys.argv[1:]], check=True)


def main():
    Shop().stock
    items = outer()
    next(items)
    items.throw(KeyError())
    for _ in outer():
        pass
    asyncio.run(gather())
    descend(200)
    # Each is freed at once, and the next takes its place in memory.
    for number in range(20):
        source = "x = [1]\n" * 40 * number + f"def made{number}():\n  mark()\nmade{number}()"
        exec(compile(source, f"/made/😀{number}/__init__.py", "exec"), {"mark": mark})
        gc.collect()
    in_children()


mark() if "child" in sys.argv else main()
