"""A pytest plugin that appends every log record to $CALLER_LOG, behind the place that Python's logging gives it."""

import logging
import os
import socket

FORMAT = logging.Formatter("@@%(pathname)s:%(lineno)d@@ %(asctime)s %(levelname)s %(message)s")


def keep(logger: logging.Logger, record: logging.LogRecord, handle=logging.Logger.handle) -> None:
    with open(os.environ["CALLER_LOG"], "a", errors="replace") as log:
        print(FORMAT.format(record).partition("\n")[0], file=log)
    handle(logger, record)


def no_lookup(host: str, *arguments: object, **options: object) -> None:
    raise socket.gaierror(f"{host} is not looked up: these tests stay on this machine")


socket.getaddrinfo = no_lookup
logging.Logger.handle = keep
logging.Logger.isEnabledFor = lambda logger, level: True
