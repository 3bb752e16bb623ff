"""The table of languages. Every command loads it, so it imports none of their folders: parts.py does, when asked.

To add one, add a row here, cases in tests/languages/NAME/, and a folder beside this file with:

    __init__.py, symbols.scm               its Syntax, and the query for definitions
    references.scm                         the query for references, for a row that is BY_NAME
    extract.py, binding.py                 what its nodes mean and how its imports are found, for a row that is FULLY
    manifest.py, frameworks/, wiring.py    its go.mod or the like, and its frameworks, if it has any

Node types that grammars share are listed in syntax/: add to them if a grammar names its calls or branches otherwise.
benchmarks/dump.py shows what a change does to real repositories.
"""

import re
from typing import NamedTuple

UNBOUND, BY_NAME, FULLY = range(3)  # no grammar; bound within a file, and across files by name; bound across files


class Language(NamedTuple):
    suffixes: str  # words with spaces between, as are names, interpreters and manifests
    folder: str = ""  # in this package. With none, its files are plain text.
    bound: int = UNBOUND
    family: str = ""  # the language whose definitions its code shares
    names: str = ""  # of whole files, in lower case
    interpreters: str = ""
    manifests: str = ""  # globs for the names of the files that its manifest.py reads


TABLE = {
    "python": Language("py pyi pyw", "python", FULLY, names="sconstruct sconscript", interpreters="python pypy"),
    "javascript": Language("js jsx mjs cjs", "typescript", FULLY, family="typescript", interpreters="node nodejs"),
    "typescript": Language(
        "ts mts cts",
        "typescript",
        FULLY,
        interpreters="deno bun tsx",
        manifests="package.json deno.json [tj]sconfig*.json",
    ),
    "tsx": Language("tsx", "typescript", FULLY, family="typescript"),
    "vue": Language("vue", "typescript", FULLY, family="typescript"),
    "svelte": Language("svelte", "typescript", FULLY, family="typescript"),
    "astro": Language("astro", "typescript", FULLY, family="typescript"),
    "go": Language("go", "go", FULLY, manifests="go.mod"),
    "rust": Language("rs", "rust", FULLY, manifests="Cargo.toml"),
    "java": Language("java", "java", FULLY),
    "kotlin": Language("kt kts", "kotlin", FULLY, family="java"),
    "c": Language("c", "c", FULLY),
    "cpp": Language("cc cpp cxx c++ hh hpp hxx h++ ipp tpp inl cu cuh", "c", FULLY, family="c"),
    "csharp": Language("cs", "csharp", FULLY),
    "ruby": Language(
        "rb rake gemspec ru jbuilder",
        "ruby",
        FULLY,
        names="rakefile gemfile guardfile podfile vagrantfile brewfile",
        interpreters="ruby",
    ),
    "erb": Language("erb", "ruby", FULLY, family="ruby"),
    "php": Language("php phtml", "php", FULLY, interpreters="php"),
    "swift": Language("swift", "swift", FULLY),
    "elixir": Language("ex exs", "elixir", FULLY, interpreters="elixir"),
    "scala": Language("scala sc sbt", "scala", FULLY, family="java"),
    "lua": Language("lua", "lua", BY_NAME, interpreters="lua"),
    "shell": Language(
        "sh bash zsh ksh bats",
        "shell",
        FULLY,
        names=".bashrc .zshrc .profile .bash_profile pkgbuild",
        interpreters="sh bash zsh ksh dash ash",
    ),
    "dart": Language("dart", "dart", FULLY, manifests="pubspec.yaml"),
    "markdown": Language("md markdown mdx", "prose"),
    "rst": Language("rst", "prose"),
    "sql": Language("sql", "sql"),
    "protobuf": Language("proto", "protobuf"),
    "graphql": Language("graphql gql", "graphql"),
    "terraform": Language("tf hcl", "terraform"),
    "text": Language("", "prose"),
    "asciidoc": Language("adoc asciidoc"),
    "json": Language("json jsonc json5"),
    "yaml": Language("yaml yml"),
    "toml": Language("toml"),
    "ini": Language("ini cfg conf properties"),
    "xml": Language("xml xsd xsl csproj plist"),
    "html": Language("html htm"),
    "css": Language("css scss sass less"),
    "make": Language("mk", names="makefile gnumakefile"),
    "cmake": Language("cmake", names="cmakelists.txt"),
    "perl": Language("pl pm", interpreters="perl"),
    "powershell": Language("ps1 psm1"),
    "objc": Language("m mm"),
    "haskell": Language("hs"),
    "erlang": Language("erl hrl"),
    "clojure": Language("clj cljs cljc"),
    "groovy": Language("groovy gradle", names="jenkinsfile"),
    "zig": Language("zig"),
    "r": Language("r"),
    "julia": Language("jl"),
    "cython": Language("pyx pxd"),
    "assembly": Language("s asm"),
    "dockerfile": Language("", names="dockerfile"),
}
GRAMMARS = frozenset(name for name, row in TABLE.items() if row.bound)
FULLY_BOUND = frozenset(name for name, row in TABLE.items() if row.bound == FULLY)

_BY_SUFFIX = {each: name for name, row in TABLE.items() for each in row.suffixes.split()}
_BY_NAME = {each: name for name, row in TABLE.items() for each in row.names.split()}
_BY_INTERPRETER = {each: name for name, row in TABLE.items() for each in row.interpreters.split()}
_CPP_HEADER = re.compile(
    r"^[ \t]*(?:namespace\s+[\w:]*\s*\{|template\s*<|class\s+\w+[^;\n]*[{:]|(?:public|private|protected):"
    r"|(?:struct|enum)\s+(?:class\b|\w+\s*:\s*\w)|(?:const\s+)?std::|using\s+namespace\b|#\s*include\s*<[a-z_]+>)",
    re.MULTILINE,
)


def language_of(path: str, text: str) -> str:
    """A name for any file, from its extension, its name or its shebang; "text" when nothing is known."""
    name = path.rpartition("/")[2].lower()
    if name in _BY_NAME:
        return _BY_NAME[name]
    extension = name.rpartition(".")[2] if "." in name else ""
    if extension == "h":
        return "cpp" if _CPP_HEADER.search(text, 0, 100_000) else "c"
    if extension == "ts" and text.startswith("<?xml"):  # a Qt translation
        return "xml"
    if extension in _BY_SUFFIX:
        return _BY_SUFFIX[extension]
    if text.startswith("#!"):
        for word in re.findall(r"[a-z]+", text[:200].partition("\n")[0]):
            if word in _BY_INTERPRETER:
                return _BY_INTERPRETER[word]
    return "text"


def family_of(language: str) -> str:
    """One name for the languages whose code can use each other's definitions."""
    return TABLE[language].family or language if language in TABLE else language
