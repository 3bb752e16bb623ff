"""The names of the keys in a secret file. Nothing else of it may be searched, or a search could guess a value."""

import re

# These hold values alone, and one that ends in `=` or has a `:` would pass for a key.
_NO_KEYS = re.compile(
    r"[._]netrc|\.pgpass|\.git-credentials|\.htpasswd|id_(rsa|dsa|ecdsa|ed25519)(_sk)?"
    r"|.+\.(key|pem|p12|pfx|jks|keystore|ppk|kdbx)",
    re.IGNORECASE | re.DOTALL,
)
_DOUBLE_QUOTED = r'"(?:[^"\\]|\\.)*+(?:"|\Z)'
_JSON_STRING = re.compile(rf"(?P<string>{_DOUBLE_QUOTED})(?P<colon>\s*:)?", re.DOTALL)
# Each value is taken whole, however many lines it has, so that none of those lines is read as a key.
_ENTRY = re.compile(
    rf"""-----BEGIN\ .*?(?:-----END\ |\Z)
    | ^(?P<indent>[ \t]*+)(?:export[ \t]+|-[ \t]+)?(?P<quote>["']?)(?P<key>[A-Za-z_][\w.-]*+)(?P=quote)
      [ \t]*+(?P<sign>=|:(?!\S))[ \t]*+
      (?P<value>
          {_DOUBLE_QUOTED} | '[^']*+(?:'|\Z) | `[^`]*+(?:`|\Z) | -----BEGIN\ .*?(?:-----END\ |\Z)
        | [|>][-+0-9]*[ \t]*(?:\n(?:(?P=indent)[ \t][^\n]*|(?=\n)))*+$
        | (?:\\\n|[^\n])*+
      )""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_UNSET_VARIABLE = re.compile(r"[A-Z]{1,12}|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")


def key_names(file_name: str, text: str) -> dict[str, int]:
    """Each key of a file in the form of .env, INI, TOML, YAML or JSON, with the line where it first stands."""
    if _NO_KEYS.fullmatch(file_name):
        return {}
    if re.match(r'\s*(?:\{|\[\s*[{"])', text):
        places = [(it["string"][1:-1], it.start()) for it in _JSON_STRING.finditer(text) if it["colon"]]
    else:
        places = [(it["key"], it.start()) for it in _ENTRY.finditer(text) if it["key"] and not _is_padding(it)]
    names, line, counted = dict[str, int](), 1, 0
    for name, start in places:
        line, counted = line + text.count("\n", counted, start), start
        names.setdefault(name, line)
    return names


def _is_padding(entry: re.Match[str]) -> bool:
    """The last line of a base64 value ends in `=`, as a variable that is set to nothing does."""
    return entry["sign"] == "=" and not entry["value"].strip("= \t") and not _UNSET_VARIABLE.fullmatch(entry["key"])
