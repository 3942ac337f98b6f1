"""What the machine, or the container, lets this process use."""


def usable_cores() -> int:
    """Count the cores that this process may use, within a container's quota."""
    import loky

    return int(loky.cpu_count())
