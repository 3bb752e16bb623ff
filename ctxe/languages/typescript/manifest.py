"""package.json, tsconfig.json and deno.json."""

import json
import re

from ctxe.config import jsonc
from ctxe.languages.settings import setting
from ctxe.syntax.facts import Manifest

_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_ALIAS = re.compile(r"(?:file|link|portal|workspace):(?P<folder>\.\S*)|(?:npm|workspace):(?P<name>@?[a-z][^@\s]*)")


def read(name: str, text: str) -> Manifest:
    if name == "package.json":
        return _package(json.loads(text))
    data = jsonc.loads(text)
    if name == "deno.json":
        mapped = _patterns(data, "imports")
        return Manifest(paths={f"{key}*": [f"{each}*" for each in targets] for key, targets in mapped.items()})
    referred = [setting(each, str, "path") for each in setting(data, list, "references")]
    return Manifest(
        root=setting(data, str, "compilerOptions", "baseUrl"),
        extends=_strings(setting(data, object, "extends")) + referred,
        paths=_patterns(data, "compilerOptions", "paths"),
    )


def _strings(data: object) -> list[str]:
    if isinstance(data, dict | list):
        return [text for each in (data.values() if isinstance(data, dict) else data) for text in _strings(each)]
    return [data] if isinstance(data, str) and data.isprintable() else []


def _patterns(data: object, *keys: str) -> dict[str, list[str]]:
    return {key: _strings(each) for key, each in setting(data, dict, *keys).items()}


def _package(data: object) -> Manifest:
    subpaths = {key: each for key, each in _patterns(data, "exports").items() if key.startswith(".")}
    main = subpaths.get(".", []) if subpaths else _strings(setting(data, object, "exports"))
    entries = _strings([setting(data, str, key) for key in ("source", "module", "main", "types")])
    subpaths["."] = [each for each in (*main, *entries) if each]
    return Manifest(
        setting(data, str, "name"), paths=_aliases(data), exports=subpaths, imports=_patterns(data, "imports")
    )


def _aliases(data: object) -> dict[str, list[str]]:
    """For each dependency that is installed under a name of this package's choice, its own name or its folder."""
    wanted = ((name, each) for group in _DEPENDENCIES for name, each in _patterns(data, group).items())
    found = ((name, _ALIAS.match(version)) for name, versions in wanted for version in versions)
    return {name: [alias["folder"] or alias["name"]] for name, alias in found if alias}
