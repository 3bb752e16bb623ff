"""Start a command, print its process ID, and exit: detach.py PROGRAM [ARGUMENT ...].

Some clients end every descendant of a server. Once this go-between has gone, the command is no longer one of them.
It runs without site-packages, so that it starts quickly.
"""

import subprocess
import sys


def start(command: list[str]) -> "subprocess.Popen[bytes]":
    if sys.platform == "win32":
        # A hidden console. With none at all, each console program that it starts, such as git, would open a window.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return subprocess.Popen(
                command, stdout=subprocess.DEVNULL, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB
            )
        except PermissionError:  # the client's job object lets no process leave
            return subprocess.Popen(command, stdout=subprocess.DEVNULL, creationflags=flags)
    # The only other open descriptors are those that the caller passed for the command.
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True, close_fds=False)


if __name__ == "__main__":
    print(start(sys.argv[1:]).pid)
