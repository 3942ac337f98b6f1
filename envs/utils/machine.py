"""What the machine, or the container, lets this process use."""

import contextlib
from pathlib import Path

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def usable_cores() -> int:
    """Count the cores that this process may use, within a container's quota."""
    import loky

    return int(loky.cpu_count())


def memory_size() -> int:
    """The bytes that this machine has, or its container allows."""
    import psutil

    sizes: list[int] = [psutil.virtual_memory().total]
    with contextlib.suppress(ValueError, OSError):
        sizes.append(int(_CONTAINER_LIMIT.read_text()))
    return min(sizes)
