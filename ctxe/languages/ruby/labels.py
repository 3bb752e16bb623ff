"""How Ruby's dialect spells things for its rules.

In a class's table an instance method goes by its name, a setter by "name=" and an instance variable by "@name".
A constant is a Name: its own, then those of the classes and modules around its use, with spaces between.
"""

import re

ON_CLASS = "self."  # before the name of a class method
LENT = "lent."  # the same, of a concern, for the classes that include it
YIELDS = "yield "  # before a method's name: what it hands to its block
# Entries of a table that are no members.
EXTENDS, LENDS, TABLE = "<extends>", "<lends>", "<table>"
REQUIRED, MIXINS, SHARED = "<required>", "<mixins>", "<shared>"  # of a file; the last is what RSpec gives every spec
OPEN = "<open>"  # it has methods that its source does not show
INSTANCE = "<instance>"  # the member of a class or a module that is an instance of it
AND_ANCESTORS = "^"  # before the name of a class around a constant: its ancestors are searched too
RELATION, VIEW = "relation", "view"  # the types of a model's query, and of `self` in a template
# What a Dotted asks for, as its first word: a class by a name in any spelling, or what a variable's name suggests.
CLASS, LIKE = "class", "like"

# The folders whose files add to the classes of libraries.
PATCHES = re.compile(r"(?:^|/)(?:config|test|spec|\w*_ext|ext|extensions|\w*patch\w*)/")
_IRREGULAR = {"people": "person", "children": "child", "men": "man", "media": "medium", "indices": "index"}
_SINGULAR = (
    (r"(movie|cookie|cache|niche|base|house|use)s$(?<!statuses)(?<!buses)(?<!bonuses)", r"\1"),
    (r"([^aeiou])ies$", r"\1y"),
    (r"(ss|us|alias|x|ch|sh|zz)es$", r"\1"),
    (r"([^su])s$(?<!alias)(?<!news)", r"\1"),
)


def singular(word: str) -> str:
    head, gap, last = word.rpartition("_")
    if last in _IRREGULAR:
        return head + gap + _IRREGULAR[last]
    return next((re.sub(ending, new, word) for ending, new in _SINGULAR if re.search(ending, word)), word)


def plural(word: str) -> str:
    if irregular := [many for many, one in _IRREGULAR.items() if one == word]:
        return irregular[0]
    if re.search(r"(?:ss|us|alias|x|ch|sh|zz)$", word):
        return word + "es"
    return word if word.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"


def folded(name: str) -> str:
    """The same for `API::UserKey` and `api/user_key`, whatever acronyms the application has."""
    return name.replace("::", ".").replace("/", ".").replace("_", "").lower().strip(".")


def is_named_after(path: str, full: str) -> bool:
    return folded(path.rpartition("/")[2]) == folded(full.rpartition(".")[2]) + ".rb"


def column_key(model: str, column: str) -> str:
    return f"ruby column {folded(model)}.{column}"
