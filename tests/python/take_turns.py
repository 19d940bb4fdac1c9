"""Runs two functions in turn, for microseconds each, so that frames which are read late are wrong.

Only `check` calls zlib. The argument is how many seconds of CPU time to take.
"""
import sys
import time
import zlib

block = bytes(4096)


def check():
    for _ in range(4):
        zlib.adler32(block)


def count():
    total = 0
    for number in range(200):
        total += number


def main():
    end = time.process_time() + float(sys.argv[1])
    while time.process_time() < end:
        for _ in range(100):
            check()
            count()


main()
