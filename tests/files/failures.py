"""Ways to make a save fail."""

import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest


@contextmanager
def full_disk(limit):
    """No file of this process can grow past so many bytes."""
    if sys.platform == "win32":
        pytest.skip("Windows cannot limit the size of a process's files")
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def held(path):
    """Another program is in the middle of reading the file."""
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM answers").fetchall()
        yield


def tamper(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(statement)
