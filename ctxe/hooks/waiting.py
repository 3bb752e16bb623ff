"""What a hook is waiting for, so that the work can go on past its deadline."""

root = ""  # the root whose index may be catching up


def leave_to_background() -> None:
    """Called at the deadline, just before the process ends."""
    if root:
        from ctxe.system.processes import spawn_detached

        spawn_detached("ctxe.hooks.catch_up", root)
