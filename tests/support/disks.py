"""Disks that misbehave."""

import contextlib
import errno
import os

import pytest


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


@contextlib.contextmanager
def room_for(size):
    """The system cuts short every write that would take a file past `size` bytes."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def act_as_exfat(monkeypatch):
    for call in ("link", "chmod", "fchmod", "fchown"):
        monkeypatch.setattr(os, call, failing(errno.EPERM), raising=False)
