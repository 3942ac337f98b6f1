"""Where a match's chunks are played: in this process, on this machine's cores, or on Ray."""

from .dispatch import ExecutorConfig, play_chunks
from .local import LocalPool, can_have_workers, usable_cores
from .pool import Pool, run_jobs
from .ray import RayPool, start_local_ray

__all__ = [
    "ExecutorConfig",
    "LocalPool",
    "Pool",
    "RayPool",
    "can_have_workers",
    "play_chunks",
    "run_jobs",
    "start_local_ray",
    "usable_cores",
]
