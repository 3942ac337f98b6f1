"""Pools of worker processes: on this machine's cores, or on Ray."""

from .jobs import WorkerPool, run_jobs
from .local import LocalPool, can_have_workers
from .ray import RayPool, start_local_ray
