"""Runs one example, and prints as JSON how it played before and after training, and Ray's links."""

import importlib
import ipaddress
import json
import sys
import threading

import psutil

from astrozoo import arena

seen = {"addresses": set(), "commands": set()}


def refuse_outside_addresses(event, arguments):
    """Stops a connection before it is made."""
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
        seen["addresses"].add(host)
        if host != "localhost" and not ipaddress.ip_address(host).is_loopback:
            raise PermissionError(f"{host} is not on loopback")


def watch_processes(done):
    while not done.wait(1):
        for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
            try:
                seen["commands"].add(" ".join(process.cmdline()[:3]))
                for link in process.net_connections():
                    seen["addresses"] |= {end.ip for end in (link.laddr, link.raddr) if end}
            except psutil.Error:
                pass


if __name__ == "__main__":
    sys.addaudithook(refuse_outside_addresses)
    done = threading.Event()
    watcher = threading.Thread(target=watch_processes, args=[done], daemon=True)
    watcher.start()
    example, result = importlib.import_module(sys.argv[1]), {}
    for name, steps in {"before": 0, "after": example.STEPS}.items():
        players = [example.train(steps), "random"]
        result[name] = arena.match(example.GAME, players, 600, **example.OPTIONS).to_dict()
    done.set()
    watcher.join()
    print(json.dumps(result | {key: sorted(seen[key]) for key in seen}))
