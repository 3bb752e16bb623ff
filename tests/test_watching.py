"""A scan that relies on the watcher finds exactly what a full one does."""

import errno
import mmap
import os
import random
import shutil
import sys
from pathlib import Path

import pytest

from ctxe.indexing import scan, stamps, watching
from ctxe.system.errors import CtxeError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")


class Tree:
    """A folder, and the listing that scans have made of it."""

    def __init__(self, root, monkeypatch):
        self.root, self.listing, self.monkeypatch = root, {}, monkeypatch
        for path in ("top.py", "a/one.py", "a/b/two.py", "c/b/two.py"):
            self.write(path)
        self.settle()

    def write(self, path, text="x = 1\n"):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def changes(self):
        found = scan.scan(self.root, self.listing, 10**6)
        with self.monkeypatch.context() as unwatched:
            unwatched.setattr(watching, "_allowance", 0)
            assert found == scan.scan(self.root, self.listing, 10**6)
        self.listing = {path: it for path, it in (self.listing | found.folders).items() if it}
        return {os.fsdecode(path) for path in (*found.to_read, *found.gone)}

    def settle(self):
        self.changes()
        assert not self.changes()

    def looked_at(self):
        folders, changed = [], scan.changed
        with self.monkeypatch.context() as counted:
            counted.setattr(scan, "changed", lambda folder, files: folders.append(folder) or changed(folder, files))
            scan.scan(self.root, self.listing, 10**6)
        return len(folders)


@pytest.fixture
def tree(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "above" / "root"
    if not watching.is_all_local(os.fsencode(root) + b"/", Path("/proc/self/mountinfo").read_bytes()):
        pytest.skip("the temporary folder is on a file system that is not watched")
    monkeypatch.setattr(watching, "_allowance", 1000)
    monkeypatch.setattr(watching, "_by_root", {})
    monkeypatch.setattr(stamps, "_FINE_TICK_NS", 0)  # so that no folder is checked only for being new
    monkeypatch.setattr(stamps, "_COARSE_TICK_NS", 0)
    yield Tree(root, monkeypatch)
    for watcher in watching._by_root.values():
        watcher.close()


def test_only_a_folder_with_an_event_is_looked_at(tree):
    assert tree.looked_at() == 0
    tree.write("a/one.py", "x = 22\n")
    assert tree.looked_at() == 1
    assert tree.changes() == {"a/one.py"}


def test_a_quiet_root_is_not_walked_but_its_limit_and_outside_rules_still_count(tree, monkeypatch):
    (tree.root / ".git" / "info").mkdir(parents=True)
    tree.write(".git/HEAD", "ref: refs/heads/main\n")
    tree.write(".git/info/exclude", "")
    tree.settle()
    assert tree.looked_at() == 0
    with monkeypatch.context() as unwalked:
        unwalked.delattr(scan._Scan, "run")
        assert scan.scan(tree.root, tree.listing, 4) == scan.Changes()
    with pytest.raises(CtxeError, match="more than 3 files"):
        scan.scan(tree.root, tree.listing, 3)
    assert scan.scan(tree.root, tree.listing, 4) == scan.Changes()
    tree.write(".git/info/exclude", "top.py\n")
    assert tree.changes() == {"top.py"}


def test_folders_that_trade_places_are_seen_to_the_bottom(tree):
    for old, new in (("a", "t"), ("c", "a"), ("t", "c")):
        (tree.root / old).rename(tree.root / new)
    assert {"a/b/two.py", "c/b/two.py"} <= tree.changes()
    tree.settle()
    tree.write("a/b/two.py", "x = 22\n")
    assert tree.changes() == {"a/b/two.py"}


def test_a_root_that_is_replaced_from_above_is_seen(tree):
    moved = tree.root.parent.rename(tree.root.parent.with_name("moved"))
    shutil.copytree(moved, tree.root.parent)
    assert len(tree.changes()) == 4


def test_writes_through_a_hard_link_or_a_mapping_are_seen(tree, tmp_path):
    os.link(tree.root / "a/one.py", tmp_path / "outside")
    tree.settle()
    (tmp_path / "outside").write_text("x = 22\n")
    assert tree.changes() == {"a/one.py"}
    os.utime(tree.root / "top.py", (1e9, 1e9))
    tree.settle()
    with open(tree.root / "top.py", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[:1] = b"y"
    assert tree.changes() == {"top.py"}


def test_an_edit_whose_event_is_lost_to_an_overflow_is_seen(tree):
    for _ in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())):
        os.utime(tree.root / "top.py")
    tree.write("a/b/two.py", "x = 22\n")
    assert "a/b/two.py" in tree.changes()


@pytest.mark.parametrize("short_of", ["the system's watches", "its own share"])
def test_what_cannot_be_watched_is_scanned(tree, monkeypatch, short_of):
    def refuse(self, path, mask):
        raise OSError(errno.ENOSPC, "No space left on device")

    if short_of == "its own share":
        monkeypatch.setattr(watching, "_allowance", 1)
    else:
        monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    tree.write("new/three.py")
    tree.settle()
    tree.write("new/three.py", "x = 22\n")
    assert tree.changes() == {"new/three.py"}


def test_a_folder_is_not_trusted_below_one_that_cannot_be_watched(tree, monkeypatch):
    watching._by_root.popitem()[1].close()
    watch = watching.Watcher.watch
    monkeypatch.setattr(watching.Watcher, "watch", lambda self, path, names: b"b" in path and watch(self, path, names))
    tree.settle()
    for old, new in (("a", "t"), ("c", "a")):
        (tree.root / old).rename(tree.root / new)
    assert "a/b/two.py" in tree.changes()


def test_a_network_mount_at_or_below_the_root_is_not_trusted():
    mounts = b"1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:9 / /work/my\\040share rw shared:1 - nfs4 host:/x rw\n"
    roots = (b"/home/", b"/work/", b"/work/my share/repo/", b"/work/my shares/")
    assert [watching.is_all_local(root, mounts) for root in roots] == [True, False, False, True]


@pytest.mark.parametrize("seed", range(3))
def test_any_series_of_changes_is_seen(tree, seed):
    rng, folders = random.Random(seed), ["a", "a/b", "a/b/c", "c", "c/b", "d"]
    for step in range(400):
        one, other = (tree.root / folder for folder in rng.sample(folders, 2))
        match rng.choice(["write", "write", "move", "prune", "replace", "ignore", "rest", "rest"]):
            case "write":
                tree.write(one / rng.choice(["x.py", "y.py"]), "x" * step)
            case "move" if one.exists() and not other.exists() and not other.is_relative_to(one):
                os.renames(one, other)
            case "prune":
                shutil.rmtree(one, ignore_errors=True)
            case "replace" if (one / "x.py").exists() and other.exists():
                (one / "x.py").replace(other / "y.py")
            case "ignore":
                tree.write(one / ".gitignore", rng.choice(["", "b/\n", "x.py\n"]))
        tree.changes()


@pytest.fixture
def mapped(tree, repo):
    """A watched repository, and a mapping of its file pay.py that stays open."""
    made = repo({"pay.py": "def charge(): ...\n", "use.py": "from pay import charge\n"}, git=True)
    with open(made.root / "pay.py", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapping:
        for _ in range(2):
            made.call("search_text", pattern="charge")
        yield made, mapping


def test_the_files_of_a_reply_are_compared_with_the_disk(mapped):
    made, mapping = mapped
    for name in ("refund", "settle"):  # the second write to a page does not even move the file's times
        mapping[4:10] = name.encode()
        assert made.call("search_text", pattern="^def")["matches"][0]["text"] == f"def {name}(): ..."


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("search_text", {"pattern": "refund"}, "1 matching line"),
        ("find_references", {"symbol": "refund"}, "refund (pay.py:1)"),
        ("check_changes", {}, "uses `charge`, which was removed"),
    ],
)
def test_none_is_not_said_on_the_word_of_the_watcher(mapped, tool, arguments, expected):
    made, mapping = mapped
    mapping[4:10] = b"refund"
    assert expected in made.text(tool, **arguments)
