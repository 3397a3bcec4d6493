"""Keeps the real hosts off the network."""

import ctypes
import os
import socket
import struct
import sys
from contextlib import contextmanager

if sys.platform == "linux":
    import fcntl

CLONE_NEWNET = 0x40000000
SIOCSIFFLAGS = 0x8914
IFF_UP = 1


@contextmanager
def loopback_only():
    """Give this thread, and whatever it starts, a network with nothing but loopback.

    That needs Linux and privileges, and does nothing without them. An ordinary user gets the same
    from `scripts/test`, which starts all of pytest in such a network.
    """
    if sys.platform != "linux" or [name for _, name in socket.if_nameindex()] == ["lo"]:
        yield
        return
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net", "rb") as outside:
        if libc.unshare(CLONE_NEWNET) != 0:
            yield
            return
        try:
            with socket.socket() as control:
                fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
            yield
        finally:
            if libc.setns(outside.fileno(), CLONE_NEWNET) != 0:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
