"""File classes: the one table that says what is shipping code, and what each class takes part in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from ctxe.config.settings import AttributeSettings
from ctxe.indexing.patterns import Matcher, matcher

PRODUCTION = "production"
_SEARCHABLE = ("index", "search", "refs")
_OWN_RANK = 5  # a class that the workspace declares beats the shipped ones, unless it gives a rank
_FOLDER_CLASSES = ("vendored", "example", "benchmark")
_PACKAGE_NAMES = ("vendor", "samples")
_DJANGO_MODULES = ("admin.py", "apps.py", "forms.py", "models.py", "serializers.py", "urls.py", "views.py")
_SOURCE_ROOT = re.compile(
    r"(?:^|/)src/\w+/(?:java|kotlin|scala|groovy)/"
    r"|(?:^|/)(?:src|app|lib)/(?:app|pages|routes|features|modules|screens|controllers|models|views|domain|Http)/"
    r"|(?:^|/)(?:src|java)/(?:com|org|net|io)/"
)
_BY_MACHINE = r"(?:auto-?|automatically )generated\b"
_GENERATED_HEADER = re.compile(
    rf"^\W*(?:@generated\b|code generated .* do not edit|this (?:file|code) (?:is|was|has been) {_BY_MACHINE}"
    rf"|(?:{_BY_MACHINE}|generated (?:by|from|with) ).*(?:\n.*){{0,3}}(?:do not|don't) (?:edit|modify))",
    re.IGNORECASE | re.MULTILINE,
)
# With no warning, the words must open a sentence, and no noun follows them as in "Auto-generated keys".
_GENERATED_LABEL = re.compile(
    rf"(?:\A|[.!]|\n[^\w\n]*\n|\A(?:#!|<\?).*)\W*{_BY_MACHINE}"
    r"(?: *(?:$|[^\w\s])| (?:by|from|with|using|via|on|at|file|code|source|header)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING_COMMENTS = re.compile(
    r'(?:\s+|(?:#|//|--|;|<\?)[^\n]*|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|""".*?(?:"""|\Z))*', re.DOTALL
)
# A dist/ folder also holds what is written by hand for packagers: units, scripts and sample settings.
_BUILT = " ".join(f"/dist/**/*.{each}" for each in "js mjs cjs jsx css html json d.ts d.mts d.cts LICENSE.txt".split())


@dataclass(frozen=True)
class Rule:
    rank: int  # the lowest wins when several match
    patterns: tuple[str, ...]
    activates: tuple[str, ...] = _SEARCHABLE


def _rule(rank: int, patterns: str) -> Rule:
    return Rule(rank, tuple(patterns.split()))


SHIPPED = {
    PRODUCTION: Rule(0, (), (*_SEARCHABLE, "analysis")),  # also whatever no rule matches
    "vendored": _rule(
        10,
        "vendor/ vendored/ _vendor/ third_party/ third-party/ thirdparty/ 3rdparty/ node_modules/ /deps/ Pods/ "
        "bower_components/ **/assets/vendors/ **/static/vendors/ **/public/vendors/",
    ),
    "generated": _rule(
        20,
        "*.min.js *.min.css *.map *.bundle.js *_pb2.py *_pb2_grpc.py *.pb.go *.pb.cc *.pb.h *.g.cs *.Designer.cs "
        "*.generated.* *_generated.* generated/ __generated__/ *.lock package-lock.json pnpm-lock.yaml go.sum "
        f"*.egg-info/ *.dist-info/ /PKG-INFO *.po *.pot *.svg *.snap {_BUILT}",
    ),
    "benchmark": _rule(30, "benchmark/ benchmarks/ bench/ benches/ asv_bench/ *.bench.* *_bench.* bench_*.py"),
    # A folder called test below a package, like django/test, is often shipping code for users' tests.
    "test": _rule(
        40,
        "tests/ Tests/ /test/ /testing/ /spec/ **/src/test/ **/src/*Test/ /packages/*/test/ /apps/*/test/ __tests__/ "
        "__mocks__/ testdata/ test-data/ fixtures/ __fixtures__/ e2e/ *_tests/ *.Tests/ *.Test/ test_*.py tests.py "
        "conftest.py *_test.* *_tests.* *.test.* *.test-d.* *.spec.* *_spec.rb *_spec.lua *_unittest.* tests.rs "
        "*Test.java *Tests.java *Test.kt *Test.php *Tests.cs *Tests.swift *Spec.scala tests_*/",
    ),
    "example": _rule(50, "examples/ /example/ _examples/ samples/ /sample/ demos/ /demo/ docs_src/"),
    "docs": _rule(
        60,
        "/docs/ /doc/ !/doc/*.go *.md *.mdx *.markdown *.rst *.adoc README README.* CHANGELOG CHANGES NEWS LICENSE* "
        "LICENCE* COPYING* AUTHORS NOTICE",
    ),
}


def _says_it_is_generated(head: str) -> bool:
    if "generated" not in head.lower():
        return False
    comments = _OPENING_COMMENTS.match(head)
    return bool(_GENERATED_HEADER.search(head) or (comments and _GENERATED_LABEL.search(comments[0])))


def _declares_package(text: str, name: str) -> bool:
    return re.search(rf"(?im)^(?:package|namespace) (?:\w+[.\\])*{name}\b", text[:3000]) is not None


def _without_packages(path: str, text: str) -> str:
    """The path without the folders below a source root, whose names are the application's own words."""
    folder, _, name = path.rpartition("/")
    above, _, last = folder.rpartition("/")
    # Go's own vendor/ has no code directly in it, and a copied library does not name its package after the folder.
    if above and last in _PACKAGE_NAMES and (name in _DJANGO_MODULES or _declares_package(text, last)):
        return f"{above}/{name}"
    root = _SOURCE_ROOT.search(path)
    return path[: root.end()] + path.rpartition("/")[2] if root and "/node_modules/" not in path else path


class Attributes:
    def __init__(self, configured: Mapping[str, AttributeSettings]) -> None:
        rules = dict(SHIPPED)
        for name, own in configured.items():
            base = rules.get(name, Rule(_OWN_RANK, ()))
            rules[name] = replace(
                base,
                rank=base.rank if own.rank is None else own.rank,
                patterns=own.patterns if own.redefine else base.patterns + own.patterns,
                activates=base.activates if own.activates is None else own.activates,
            )
        self.rules = dict(sorted(rules.items(), key=lambda item: (item[1].rank, item[0])))
        self.names = tuple(self.rules)
        self._configured = configured

    def activates(self, attribute: str, capability: str) -> bool:
        return capability in self.rules[attribute].activates

    def classify(self, path: str, text: str = "") -> str:
        """The class of a file. With its text, one that says it was generated is classed so."""
        without_packages = _without_packages(path, text)
        for name, matches in self._matchers:
            matched = matches(path)
            if matched and without_packages != path and name in _FOLDER_CLASSES:
                matched = matches(without_packages) or self._matches_own(name, path)
            if matched or (name == "generated" and _says_it_is_generated(text[:600])):
                return name
        return PRODUCTION

    def _matches_own(self, name: str, path: str) -> bool | None:
        return name in self._configured and matcher(self._configured[name].patterns)(path)

    @cached_property
    def _matchers(self) -> list[tuple[str, Matcher]]:
        return [(name, matcher(rule.patterns)) for name, rule in self.rules.items()]
