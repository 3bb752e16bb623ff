"""Write this folder's files again.

make.py schema           record.schema.json, from the types in ctxe/records/record.py
make.py example ID NAME  examples/NAME.json, from one of this checkout's own records
"""

import json
import sys
from pathlib import Path

from ctxe.records.record import json_schema
from ctxe.records.store import Records
from ctxe.roots.workspace import locate

FOLDER = Path(__file__).resolve().parent


def write(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


match sys.argv[1:]:
    case ["schema"]:
        write(FOLDER / "record.schema.json", json_schema())
    case ["example", record_id, name]:
        saved = Records(locate(FOLDER)).path(int(record_id))
        write(FOLDER / "examples" / f"{name}.json", json.loads(saved.read_bytes()))
    case _:
        sys.exit(__doc__)
