import platform
import subprocess
import sys

import pytest

SCRIPT = """
from game.server.operations.maintenance import give_memory_back

def resident():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS"))

blocks = [b"x" * size for size in (60_000, 1000) * 1000]
del blocks[::2]
before = resident()
give_memory_back()
print(before - resident())
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators need no asking")
def test_holes_in_the_heap_go_back_to_the_system():
    kilobytes = subprocess.check_output([sys.executable, "-c", SCRIPT], timeout=60)
    assert int(kilobytes) > 40_000
