"""The daemon gives what the caller would have found, sooner, and nothing depends on it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from scripted import ANSWER, KEY, QUESTION, SHOP, Provider, until
from test_index import CART
from wire import CTXE, Server

from ctxe.cli.main import cli
from ctxe.daemon import client, commands, control, messages, standby, supervisor
from ctxe.daemon.address import own_address
from ctxe.records.store import is_locked
from ctxe.system.locks import lock
from ctxe.tools import table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the daemon runs on Linux only")
OFF = {"CTXE_DAEMON": "off"}


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.delenv("CTXE_DAEMON")
    return repo({"cart.py": CART, "pay.py": "from cart import refund\n\nrefund(1)\n"}, git=True)


def daemon():
    return psutil.Process(until(own_address().running_pid))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def search(shop, query):
    arguments = {"workspace": str(shop.root), "queries": [query]}
    return client.hand_over(messages.TOOL, ("semantic_search", arguments, [], False))


def test_commands_hooks_and_tools_give_the_same_with_it_as_without(shop):
    shop.write("cart.py", CART.replace("refund(order)", "refund()"))
    edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "cart.py"}}
    calls = [("search", "refund"), ("check", "--json"), ("read", "nothing_é"), ("search", "--limit", "x"), ("hook",)]
    options = {"input": json.dumps(edit)}
    patient = {"CTXE_HOOK_DEADLINE_S": "60"}
    alone = [shop.cli(*call, **options, env=OFF | patient) for call in calls]
    assert not control.running() and "pay.py" in alone[-1].stdout
    for call, expected in zip(calls, alone, strict=True):
        served = shop.cli(*call, **options, env=patient | {"PYTHONPROFILEIMPORTTIME": "1"})
        errors = "".join(line for line in served.stderr.splitlines(True) if not line.startswith("import time:"))
        assert (served.returncode, served.stdout, errors) == (expected.returncode, expected.stdout, expected.stderr)
        assert "msgspec" not in served.stderr, "the caller did the work"
    with Server() as server:
        reply = server.call("semantic_search", workspace=str(shop.root), queries=["refund"])
        assert reply == shop.call("semantic_search", bounded=True, queries=["refund"])
        assert server.call("semantic_search", workspace="/no/such", queries=["x"])["error"]["details"]["workspace"]
        assert not [it for it in psutil.Process(server.process.pid).memory_maps() if "duckdb" in it.path]


def test_it_is_no_descendant_of_the_process_that_started_it(shop):
    assert search(shop, "refund")["data"]["results"]
    assert daemon() not in psutil.Process().children(recursive=True)
    assert os.getpgid(daemon().pid) == daemon().pid


def test_no_callers_environment_reaches_another(shop, monkeypatch):
    shop.write("tax.py", "def levy(): ...\n")
    mine = {"CTXE_API_KEY": "sk-first-caller", "CTXE_INDEX_MAX_FILES": "1"}
    assert "more than 1 files" in shop.cli("search", "levy", env=mine).stderr
    assert "tax.py" in shop.cli("search", "levy", env={"CTXE_API_KEY": "sk-second-caller"}).stdout
    family = [daemon(), *daemon().children(recursive=True)]
    assert len(family) == 3  # with a worker, and the parser that it keeps
    assert not [process for process in family if "sk-" in str(process.environ()) or process.cwd() == str(shop.root)]
    assert os.stat(own_address().socket).st_mode & 0o777 == 0o600


def test_it_serves_only_queries(shop):
    queries = {"fetch", *(tool.command for tool in table.queries())}
    assert set(cli.list_commands(None)) - queries == commands.NOT_QUERIES
    for arguments in (["config", "set", "ask.effort", "high"], ["workspaces", "forget", str(shop.root)], ["context"]):
        assert client.hand_over(messages.COMMAND, (arguments, False, False)) is None
    script = {"workspace": str(shop.root), "code": "1"}
    assert client.hand_over(messages.TOOL, ("execute_code", script, [], False)) is None
    assert search(shop, "refund")["data"]["results"]


def test_a_caller_in_another_sandbox_or_an_open_folder_is_not_served(shop, monkeypatch):
    assert search(shop, "refund")
    os.chmod(own_address().folder, 0o755)
    assert search(shop, "refund") is None
    os.chmod(own_address().folder, 0o700)
    monkeypatch.setattr(client, "confinement", lambda: "elsewhere")
    assert search(shop, "refund") is None


@pytest.mark.parametrize("fault", ["killed", "stopped", "worker stopped"])
def test_a_caller_does_the_work_when_it_fails_while_holding_the_lock(shop, fault):
    assert search(shop, "refund")
    first, (worker,) = daemon(), daemon().children()
    shop.write("tax.py", "def levy(): ...\n")
    with lock(shop.workspace.state / "index.lock", shared=True):  # so the worker waits to commit
        caller = subprocess.Popen([*CTXE, "search", "levy"], cwd=shop.root, stdout=subprocess.PIPE, text=True)
        until(lambda: is_locked(shop.workspace.state / "update.lock"))
        if fault == "worker stopped":
            worker.suspend()
        else:
            os.killpg(first.pid, signal.SIGKILL if fault == "killed" else signal.SIGSTOP)
    assert caller.communicate(timeout=60)[0].count("def levy") == 1
    assert has_ended(worker)
    assert search(shop, "levy")["data"]["results"]


def test_callers_who_arrive_together_start_one(shop):
    with ThreadPoolExecutor(6) as pool:
        assert all("cart.py" in done.stdout for done in pool.map(lambda _: shop.cli("search", "refund"), range(6)))
    base = own_address().base
    assert len([it for it in psutil.process_iter(["cmdline"]) if base in (it.info["cmdline"] or ())]) == 1


def test_an_asks_worker_takes_the_next_ask_only_from_the_same_environment(repo, monkeypatch):
    monkeypatch.delenv("CTXE_DAEMON")
    shop, provider = repo(SHOP), Provider()
    provider.says(lambda request: ANSWER)
    env = {"CTXE_MODEL": "openai/gpt-4o", "CTXE_API_BASE": provider.url, "CTXE_API_KEY": KEY}

    def ask():
        assert json.loads(shop.cli("ask", QUESTION, "--refresh", "--json", env=env).stdout)["status"] == "completed"
        until(lambda: list(Path(own_address().folder).glob("*.ask")))
        found = psutil.process_iter(["cmdline"])
        return [it for it in found if {"ctxe.ask.worker", str(shop.root)} <= set(it.info["cmdline"] or ())]

    (worker,) = ask()
    assert ask() == [worker]
    places = {standby.place_for(shop.root, env | change) for change in ({}, {"PWD": "/"}, {"OPENAI_API_KEY": "other"})}
    assert len(places) == 2
    worker.suspend()
    assert not standby.offer(worker.cmdline()[-1], 1, 0)
    worker.resume()
    assert shop.cli("daemon", "stop").returncode == 0
    until(lambda: has_ended(worker))
    provider.close()


def test_a_caller_does_its_own_work_when_the_daemons_starter_is_stopped(shop, monkeypatch, tmp_path):
    python = tmp_path / "python"
    python.write_text("#!/bin/sh\nkill -STOP $$\n")
    python.chmod(0o755)
    with monkeypatch.context() as stopping:
        stopping.setattr(sys, "executable", str(python))
        stopping.setattr("ctxe.system.processes.START_TIMEOUT_S", 0.2)
        assert search(shop, "refund") is None and not os.path.exists(own_address().socket)
    assert search(shop, "refund")


def test_status_and_stop(shop, monkeypatch, tmp_path):
    monkeypatch.setenv("CTXE_HOME", str(tmp_path / ("longer than a socket's name may be " * 4)))
    shop.index()
    assert "Not running" in shop.cli("daemon", "status").stdout
    assert search(shop, "refund")
    family = [daemon(), *daemon().children()]
    assert json.loads(shop.cli("daemon", "status", "--json").stdout)["pid"] == family[0].pid
    assert shop.cli("daemon", "stop").stdout == "Stopped.\n"
    until(lambda: all(map(has_ended, family)))


def test_it_exits_when_its_state_has_gone_or_it_has_been_idle(shop, isolated):
    assert search(shop, "refund")
    family, idle = [daemon(), *daemon().children()], supervisor.Supervisor(own_address())
    assert idle.is_wanted()
    idle.moved_at -= supervisor.IDLE_S
    assert not idle.is_wanted()
    shutil.rmtree(isolated / "ctxe")
    until(lambda: all(map(has_ended, family)))
    assert search(shop, "refund") is None and not (isolated / "ctxe").exists()
