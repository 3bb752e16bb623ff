"""Starting the server the way a client would, and asking it for its tools."""

import asyncio
import os
import tempfile

from ctxe.clients.server_entry import Launch
from ctxe.system.errors import CtxeError

PATIENCE_S = 30


def served_tools(launch: Launch) -> list[str]:
    from mcp import ClientSession, StdioServerParameters, stdio_client

    server = StdioServerParameters(command=launch.argv[0], args=list(launch.argv[1:]), env=launch.env)
    with tempfile.TemporaryFile("w+", errors="replace") as log:

        async def greet() -> list[str]:
            async with stdio_client(server, errlog=log) as streams, ClientSession(*streams) as session:
                async with asyncio.timeout(PATIENCE_S):
                    await session.initialize()
                    return [tool.name for tool in (await session.list_tools()).tools]

        try:
            return asyncio.run(greet())
        except Exception as error:  # whatever went wrong is the finding
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            log.seek(0, os.SEEK_SET)
            said = log.read().strip().rpartition("\n")[2] or str(cause) or f"no answer in {PATIENCE_S} s"
            raise CtxeError("HANDSHAKE", f"`{' '.join(launch.argv)}` did not complete the handshake: {said}") from error
