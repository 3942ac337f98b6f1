"""A pool of workers on a Ray cluster, and a local cluster that contacts no other machine."""

import contextlib
import logging
import os
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, Generic
from urllib.parse import urlsplit

from ...envs.utils.errors import AstrozooError, require_extra
from ...envs.utils.machine import usable_cores
from ...envs.utils.text import plain
from .jobs import Job, Result

_CONNECT_SECONDS = 5


class RayPool(Generic[Job, Result]):
    """A `WorkerPool` on the Ray cluster at `address`: "local", "auto" or HOST:PORT.

    If the caller has started Ray, that is used. `limit` is the most jobs to run at once, and a
    "local" instance is given `local_gpus`.
    """

    def __init__(
        self, work: Callable[[Job], Result], address: str, limit: int | None, local_gpus: int = 0
    ) -> None:
        import ray

        self._ray, self._work, self._limit = ray, work, limit
        self._tasks: dict[Future[Result], Any] = {}
        self.lost: tuple[type[BaseException], ...] = (
            ray.exceptions.WorkerCrashedError,
            ray.exceptions.NodeDiedError,
            ray.exceptions.ObjectLostError,
            ray.exceptions.OutOfMemoryError,
        )
        self._ours = not ray.is_initialized()
        try:
            if self._ours and plain(address) == "local":
                start_local_ray(limit or usable_cores(), local_gpus)
            elif self._ours:
                _connect(address)
        except BaseException:
            ray.shutdown()
            raise
        self._remote = ray.remote(num_cpus=1, max_retries=0)(_work_on_ray)

    @property
    def size(self) -> int:
        """How many jobs may run at once: `limit`, or else the CPUs that the cluster has now."""
        return self._limit or max(int(self._ray.cluster_resources().get("CPU", 0)), 1)

    def use_gpus(self) -> bool:
        """Give each job a GPU of its own if the cluster has any, and say whether it has."""
        if has_some := self._ray.cluster_resources().get("GPU", 0) >= 1:
            self._remote = self._ray.remote(num_cpus=1, num_gpus=1, max_retries=0)(_work_on_ray)
        return bool(has_some)

    def submit(self, job: Job) -> Future[Result]:
        task = self._remote.remote(self._work, job)
        future: Future[Result] = task.future()
        self._tasks = {each: kept for each, kept in self._tasks.items() if not each.done()}
        self._tasks[future] = task
        return future

    def close(self) -> None:
        if self._ours:
            self._ray.shutdown()
            return
        for future, task in self._tasks.items():
            if not future.done():
                self._ray.cancel(task, force=True)


def _work_on_ray(work: Callable[[Job], Result], job: Job) -> Result | AstrozooError:
    """Run a job, and return a user's mistake as a value, which Ray would bury in a traceback."""
    try:
        return work(job)
    except AstrozooError as error:
        return AstrozooError(f"On the worker {socket.gethostname()}: {error}")


def start_local_ray(cpus: int, gpus: int = 0) -> None:
    """Start a Ray instance that listens on loopback and contacts no other address.

    `include_dashboard=False` is not enough: Ray still starts its API server, which asks the clouds'
    metadata addresses where it runs, even with usage statistics off. So that process is left out.
    Declaring no TPUs keeps Ray from asking Google's metadata address about them.

    Args:
        cpus, gpus: The numbers of cores and of GPUs that it may use.
    """
    require_extra("cluster", "Running on Ray", "ray")
    import ray
    from ray._private.node import Node

    def no_api_server(node: Any, **_: Any) -> None:
        node._webui_url = ""

    with _on_loopback(), _patched(Node, "start_api_server", no_api_server):
        ray.init(
            "local",
            num_cpus=cpus,
            num_gpus=gpus,
            resources={"TPU": 0},
            object_store_memory=2**28,
            include_dashboard=False,
            logging_level=logging.ERROR,
        )


@contextlib.contextmanager
def _on_loopback() -> Iterator[None]:
    """Make Ray listen on loopback, and not find its own address by opening a route to 8.8.8.8."""
    from ray._private import ray_constants

    before = os.environ.copy()
    os.environ[ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR] = "0"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        with _patched(ray_constants, "ENABLE_RAY_CLUSTER", False):
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextlib.contextmanager
def _patched(owner: Any, name: str, value: Any) -> Iterator[None]:
    """Replace an attribute of a module or a class, and put it back afterwards."""
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


def _connect(address: str) -> None:
    import ray

    if plain(address) == "auto":
        address = "auto"
    else:
        _require_reachable(address)
    try:
        # A driver takes the address of the node that it runs on, so this confines no cluster.
        with _on_loopback():
            ray.init(address, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        raise AstrozooError(f"Cannot join a Ray cluster at {address}: {error}") from None


def _require_reachable(address: str) -> None:
    """Refuse an address at which nothing answers, since Ray would try it for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise AstrozooError(f"cluster must be local, auto or HOST:PORT, not {address!r}.")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise AstrozooError(f"No Ray cluster answers at {address}: {error}.") from None
