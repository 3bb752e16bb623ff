"""Nothing in a repository's configuration starts a program. Each case first shows that plain git would start it."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from ctxe.analysis.history import text_at
from ctxe.records.record import Record
from ctxe.reports.permalinks import permalinks
from ctxe.roots import git as reading
from ctxe.system.errors import CtxeError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the programs are shell scripts")
CODE = "def expire(age):\n    return age > 10\n"
ATTRIBUTES = "*.py filter=own diff=own merge=own\n"


@pytest.fixture
def marker(tmp_path):
    """A program that leaves a file beside itself, and then fails."""
    program = tmp_path / "marker"
    program.write_text(f"#!/bin/sh\n: > '{program}.ran'\nexit 1\n")
    program.chmod(0o755)
    return program


def has_run(marker):
    ran = marker.with_suffix(".ran")
    found = ran.exists()
    ran.unlink(missing_ok=True)
    return found


def started(repo):
    made = repo({"cache.py": CODE, "main.py": "import os\n", ".gitattributes": ATTRIBUTES}, git=True, index=False)
    made.write("cache.py", CODE.replace("10", "20"))
    made.commit("Keep entries longer")
    return made


def unpack(made):
    """As from an archive: the files are the same, but git has to read them to know it."""
    for path in made.root.rglob("*.py"):
        os.utime(path, (1e9, 1e9))


def configure(*settings, then=""):
    def arrange(made, marker):
        for setting in settings:
            key, _, value = setting.partition(" ")
            made.git("config", key, value or str(marker))
        made.write(".git/info/attributes", then)

    return arrange


def included(key):
    def arrange(made, marker):
        made.git("config", "--file", ".git/more", "filter.own.clean", str(marker))
        made.git("config", key, "more")

    return arrange


def in_the_worktrees_config(made, marker):
    made.git("config", "extensions.worktreeConfig", "true")
    made.git("config", "--worktree", "filter.own.clean", str(marker))


def hook(made, marker):
    shutil.copy(marker, made.root / ".git/hooks/post-index-change")
    configure("hook.own.command", "hook.own.event post-index-change")(made, marker)


def signed(kind, armour):
    def arrange(made, marker):
        head, _, message = made.git("cat-file", "commit", "HEAD").partition("\n\n")
        made.write(".git/signed", f"{head}\ngpgsig -----BEGIN {armour}-----\n \n -----END {armour}-----\n\n{message}")
        made.git("update-ref", "HEAD", made.git("hash-object", "-w", "-t", "commit", ".git/signed").strip())
        settings = ("log.showSignature true", "format.pretty %G?", "gpg.ssh.allowedSignersFile .gitattributes")
        configure(f"gpg.{kind}.program", *settings)(made, marker)

    return arrange


def merged(made, marker):
    made.git("checkout", "-qb", "side", "HEAD~")
    made.write("cache.py", CODE.replace("10", "30"))
    made.commit()
    made.git("merge", "-q", "-s", "ours", "-m", "Merge", "main")
    configure("merge.own.driver", "log.diffMerges remerge")(made, marker)


def submodule(key):
    def arrange(made, marker):
        made.write("inner/.gitattributes", ATTRIBUTES.replace("own", "inner"))
        made.git("-C", "inner", "init", "-q")
        for text in ("a = 1\n", "a = 2\n"):
            made.write("inner/a.py", text)
            made.git("-C", "inner", "add", "-A")
            made.git("-C", "inner", "commit", "-qm", "Change")
            made.commit()
        made.git("-C", "inner", "config", key, str(marker))
        configure("diff.submodule diff", "diff.ignoreSubmodules none", "submodule.recurse true")(made, marker)

    return arrange


def partial(*settings):
    """A partial clone that lacks the old text of a file. Its remote is a program here, or a folder."""

    def arrange(made, marker):
        blob = made.git("rev-parse", "HEAD~:cache.py").strip()
        made.delete(f".git/objects/{blob[:2]}/{blob[2:]}")
        named = [setting.format(marker=marker, root=made.root) for setting in settings]
        configure("remote.origin.promisor true", "protocol.allow always", *named)(made, marker)

    return arrange


OLD_TEXT = "cat-file blob HEAD~:cache.py"
CASES = {
    "clean filter": (configure("filter.own.clean", "filter.own.required true"), "diff HEAD"),
    "process filter": (configure("filter.own.process"), "diff HEAD"),
    "filter with an odd name": (configure("filter.a=B.c.clean", then="*.py filter=a=B.c"), "diff HEAD"),
    "filter with no name": (configure("filter..clean", then="*.py filter="), "diff HEAD"),
    "included filter": (included("include.path"), "diff HEAD"),
    "filter for one branch": (included("includeIf.onbranch:main.path"), "diff HEAD"),
    "filter for one worktree": (in_the_worktrees_config, "diff HEAD"),
    "textconv": (configure("diff.own.textconv"), "log -Sage"),
    "smudge filter": (configure("filter.own.smudge", "diff.own.textconv cat"), "log -p"),
    "diff driver": (configure("diff.own.command"), "diff HEAD~"),
    "external diff": (configure("diff.external", then="*.py !diff"), "diff HEAD~"),
    "file monitor": (configure("core.fsmonitor"), "ls-files --others"),
    "hook": (hook, "diff HEAD"),
    "gpg": (signed("openpgp", "PGP SIGNATURE"), "log"),
    "gpgsm": (signed("x509", "SIGNED MESSAGE"), "log"),
    "ssh signature": (signed("ssh", "SSH SIGNATURE"), "log"),
    "merge driver": (merged, "log -m -p"),
    "submodule's filter": (submodule("filter.inner.clean"), "diff HEAD"),
    "submodule's textconv": (submodule("diff.inner.textconv"), "log -p"),
    "submodule's file monitor": (submodule("core.fsmonitor"), "diff HEAD"),
    "fetch by upload-pack": (partial("remote.origin.url {root}", "remote.origin.uploadpack"), OLD_TEXT),
    "fetch by ssh": (partial("remote.origin.url host.invalid:x", "core.sshCommand"), OLD_TEXT),
    "fetch by ext": (partial("remote.origin.url ext::{marker}"), OLD_TEXT),
    "fetch by an alias": (partial("remote.origin.url none::x", "alias.remote-none !{marker}"), OLD_TEXT),
}
_calls = set()


@pytest.fixture
def calls(repo):
    """The arguments of every call that ctxe makes to git, noted once from the real tools."""
    if _calls:
        return sorted(_calls)
    made, noted = started(repo), []
    names = {made.git("rev-parse", name).strip(): name for name in ("HEAD", "HEAD~")}

    def note(frame, event, value):
        if event == "call" and frame.f_code is reading.git.__code__:
            noted.append(frame.f_locals["arguments"])

    asked = [{"target": target} for target in ("expire", "cache.py", ".")]
    sys.setprofile(note)
    try:
        made.index()
        reading.outdated()
        made.call("check_changes")
        made.call("change_impact", base="HEAD~")
        made.call("git_analysis")
        for arguments in (*asked, {"base": "HEAD~"}, {"text": "age"}, {"revision": "HEAD"}):
            made.call("git_history", **arguments)
        permalinks(made.root, Record(query="", commit=reading.revision(made.root, "HEAD")))
        with pytest.raises(CtxeError):
            made.call("git_history", target="gone.py")
        with pytest.raises(CtxeError):
            text_at(made.root, "HEAD", "gone.py")
    finally:
        sys.setprofile(None)
    assert {call[0] for call in noted} == set(reading.COMMANDS)
    _calls.update(tuple(re.sub("[0-9a-f]{40}", lambda id: names[id[0]], word) for word in call) for call in noted)
    return sorted(_calls)


@pytest.mark.parametrize("case", CASES)
def test_no_program_that_a_repository_configures_is_run(repo, marker, calls, monkeypatch, case):
    (arrange, plain), made = CASES[case], started(repo)
    arrange(made, marker)
    unpack(made)
    monkeypatch.delitem(reading._ENVIRONMENT, "GIT_NO_LAZY_FETCH")  # as in a git that does not know it
    for call in calls:
        try:
            reading.git(made.root, *call, ok=(0, 1))
        except CtxeError as error:
            assert "gone.py" in call[-1] or (case.startswith("fetch") and error.code == "MISSING_OBJECT"), error
        assert not has_run(marker), call
    subprocess.run(["git", *plain.split()], cwd=made.root, capture_output=True)
    assert has_run(marker), "plain git does not run it either, so this case shows nothing"


def test_the_users_environment_hides_no_filter_and_keeps_its_settings(repo, marker, monkeypatch):
    made = started(repo)
    configure("filter.own.clean", "color.diff always")(made, marker)
    unpack(made)
    made.write("main.py", "import re\n")
    for name, value in {
        "GIT_CONFIG": os.devnull,
        "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "safe.directory",
        "GIT_CONFIG_VALUE_0": "*",
    }.items():
        monkeypatch.setenv(name, value)
    made.index()
    assert made.call("check_changes")["files"] == ["main.py"] and not has_run(marker)
    assert "+    return age > 20" in made.call("git_history", revision="HEAD")["commits"][0]["files"][0]["diff"]


def test_a_repositorys_own_file_named_git_is_not_run(repo, marker, monkeypatch):
    made = started(repo)
    shutil.copy(marker, made.root / "git")
    monkeypatch.chdir(made.root)
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")  # as Windows searches
    assert reading.in_repository(made.root) and not has_run(marker)
