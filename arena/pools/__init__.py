"""Pools of worker processes: on this machine's cores, or on Ray."""

from .local import LocalPool, can_have_workers
from .pool import Pool, run_jobs
from .ray import RayPool, start_local_ray

__all__ = [
    "LocalPool",
    "Pool",
    "RayPool",
    "can_have_workers",
    "run_jobs",
    "start_local_ray",
]
