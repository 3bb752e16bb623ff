"""Masking, measured both ways on the suite's applications.

masking.py planted SEED   plant each line of masking.jsonl in a real file, and count the secrets that stay hidden
masking.py clean          print every line of the applications that masking changes

Files are cut into chunks as the index cuts them. The lines of masking.jsonl are model-written.
"""

import json
import random
import re
import string
import sys
import tempfile
import uuid
from fnmatch import fnmatch
from pathlib import Path

from suite import SUITE

# isort: split
import answers
from prepare import checkout

from ctxe.config import load_settings
from ctxe.indexing.current import open_index
from ctxe.indexing.update import update_index
from ctxe.records.evidence import ShownText
from ctxe.roots.workspace import Workspace

ALNUM = string.ascii_letters + string.digits
ALPHABETS = {
    "alnum": ALNUM,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + string.digits,
    "lower": string.ascii_lowercase + string.digits,
    "digits": string.digits,
    "base64": ALNUM + "+/",
    "url64": ALNUM + "-_",
    "symbols": ALNUM + "!#%*+-^_~",
}
WORDS = "harbor maple falcon winter copper meadow dragon pepper summit violet tiger orange river castle".split()
LEAKED_RUN = 6  # this many of a secret's generated characters in a row are a leak


def applications() -> list[Path]:
    return [checkout(*it) for it in sorted({(q["repo"], q["commit"]) for q in answers.questions(SUITE / "apps")})]


def paths_of(root: Path) -> list[str]:
    workspace, settings = Workspace(root), load_settings(root)
    update_index(workspace, settings)
    with open_index(workspace, settings) as index:
        return sorted(path for path in index.files if index.chunks_of(path))


def chunks_of(root: Path) -> list[tuple[str, int, str, str]]:
    """Each chunk's path, first line, text, and text as it is shown."""
    workspace, settings = Workspace(root), load_settings(root)
    update_index(workspace, settings)
    with open_index(workspace, settings) as index:
        found = (chunk for path in index.files for chunk in index.chunks_of(path, 1, sys.maxsize >> 33))
        shown = ShownText(index)
        return [(chunk.path, chunk.start_line, chunk.content, shown.of(chunk)) for chunk in found]


def generated(shape: str, rng: random.Random) -> tuple[str, list[str]]:
    """A value of that shape, and its parts that were left to chance."""
    parts = []

    def part(match: re.Match[str]) -> str:
        if match[1] == "uuid":
            parts.append(str(uuid.UUID(int=rng.getrandbits(128), version=4)))
        elif match[1].lower() == "word":
            parts.append(rng.choice(WORDS).title() if match[1] == "Word" else rng.choice(WORDS))
        else:
            parts.append("".join(rng.choices(ALPHABETS[match[1]], k=int(match[2]))))
        return parts[-1]

    return re.sub(r"<(\w+)(?::(\d+))?>", part, shape), parts


def planted(seed: int, scratch: Path) -> None:
    rng = random.Random(seed)
    files = [root / path for root in applications() for path in paths_of(root)]
    plants = [json.loads(line) for line in Path(__file__).with_name("masking.jsonl").read_text().splitlines()]
    made = []
    for number, plant in enumerate(plants):
        fitting = [it for it in files if fnmatch(it.name, plant["file"]) and it.stat().st_size < 50_000]
        suffix = plant["file"].replace("*", "app")
        source = rng.choice(fitting or [it for it in files if it.name == ".env.example"])
        lines = source.read_text(errors="replace").split("\n")
        secret, parts = generated(plant["secret"], rng)
        lines.insert(rng.randrange(len(lines)), plant["text"].replace("{SECRET}", secret))
        target = scratch / str(number) / (source.name if fitting else suffix)
        target.parent.mkdir(parents=True)
        target.write_text("\n".join(lines))
        made.append((source.read_text(errors="replace") + plant["text"], secret, parts))
    shown = [""] * len(plants)
    for path, _, _, masked in chunks_of(scratch):
        shown[int(path.partition("/")[0])] += masked + "\n"
    leaks = 0
    for plant, text, (original, secret, parts) in zip(plants, shown, made, strict=True):
        runs = [part[at : at + LEAKED_RUN] for part in parts for at in range(max(1, len(part) - LEAKED_RUN + 1))]
        if secret in text or any(len(run) > 4 and run in text and run not in original for run in runs):
            leaks += 1
            print(f"{plant['file']}: {plant['text'].replace('{SECRET}', secret)!r}")
    print(f"{len(plants) - leaks} of {len(plants)} hidden, {shown.count('')} of them by skipping the file")


def clean() -> None:
    total = changed = 0
    for root in applications():
        for path, first, content, masked in chunks_of(root):
            pairs = zip(content.split("\n"), masked.split("\n"), strict=True)
            for number, (before, after) in enumerate(pairs, first):
                total += 1
                if before != after:
                    changed += 1
                    print(f"{root.name}/{path}:{number}: {before.strip()[:200]}")
    print(f"{changed} of {total} lines changed")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["planted", seed]:
            with tempfile.TemporaryDirectory() as folder:
                planted(int(seed), Path(folder))
        case ["clean"]:
            clean()
        case _:
            sys.exit(__doc__)
