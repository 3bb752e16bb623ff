"""A bare MCP client, for tests that kill the server or read exactly what it prints."""

import json
import subprocess
import sys

CTXE = [sys.executable, "-P", "-m", "ctxe"]


class Server:
    def __init__(self, *options, env=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([*CTXE, "mcp", *options], env=env, start_new_session=True, **pipes)
        self.sent = 0
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        self.greeting = self.reply(self.start("initialize", hello))
        self.send(method="notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.communicate(timeout=60)

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def start(self, method, params):
        self.sent += 1
        self.send(id=self.sent, method=method, params=params)
        return self.sent

    def start_call(self, tool, **arguments):
        return self.start("tools/call", {"name": tool, "arguments": arguments})

    def messages(self):
        for line in self.process.stdout:
            message = json.loads(line)
            assert message["jsonrpc"] == "2.0"
            yield message

    def reply(self, number):
        return next(message for message in self.messages() if message.get("id") == number)["result"]

    def call(self, tool, **arguments):
        return self.reply(self.start_call(tool, **arguments))["structuredContent"]
