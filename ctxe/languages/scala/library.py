"""What Scala's standard collections, options and futures take and hand back."""

# Members that no source names. They are in a type's table, or stand for a step that only the binder can take.
MAKER = "<maker>"  # a class's constructors
CASE = "<case>"  # a case class's own, which its companion's `apply` calls
COMPANION = "<companion>"  # of an object, its class
APPLY = "<apply>"  # what a call of a value runs
FIELDS = "<fields>"  # the case class whose fields a call's named arguments are
EACH = "<each>"  # what a generator draws
LEFT = "<left>"  # of an Either
MATCHED = "<matched>"  # the case class that an extractor matches
PART = "<part>"
PARAMETER = "<parameter>"
WHOLE = "<whole>"  # all that a function is given, as `{ case … }` matches it


def part(position: int, count: int) -> str:
    """The member of an extractor that one of its patterns matches."""
    return f"{PART} {position} {count}"


def parameter(position: int, count: int) -> str:
    """The member of a function's type that is one of the parameters which a lambda is written with."""
    return f"{PARAMETER} {position} {count}"


# Those that graph/containers.py does not reduce.
SHAPES = {
    **dict.fromkeys(
        "ArrayBuffer Buffer Builder ArraySeq SortedSet LinkedHashSet IArray Traversable Range".split(), "list"
    ),
    **dict.fromkeys("ListMap SortedMap TrieMap AnyRefMap".split(), "map"),
    **dict.fromkeys(("Some", "Success"), "option"),
    **dict.fromkeys(("Either", "Right", "Left"), "either"),
}

# T is the item, and S the receiver. Of a map or an Either, K and V are the two arguments.
_ANY = {
    EACH: "T",
    "filter filterNot withFilter ensure": "((T)>_)>S",
    "foreach exists forall count indexWhere onComplete": "((T)>_)>_",
    "toList toSeq toVector toSet toArray toIndexedSeq toBuffer iterator toIterator toIterable view": "list[T]",
}


def _mapping(result: str) -> dict[str, str]:
    return {"map collect": f"((T)>U)>{result}"}


_LIST = {
    **_ANY,
    **_mapping("list[U]"),
    "flatMap": "((T)>list[U])>list[U]",
    "head last min max next dequeue pop top": "T",
    "headOption lastOption minOption maxOption nextOption": "option[T]",
    "tail init reverse distinct sorted result reverseIterator clone par": "S",
    "take drop takeRight dropRight slice updated padTo ++ ++: ::: :+ +: :: + - -- += ++= -= diff intersect union "
    "concat appended prepended addOne addAll": "(_)>S",
    "takeWhile dropWhile sortBy distinctBy tapEach": "((T)>_)>S",
    "sortWith": "((T,T)>_)>S",
    f"{APPLY} apply remove": "(_)>T",
    "lift": "(_)>option[T]",
    "find findLast maxByOption minByOption": "((T)>_)>option[T]",
    "maxBy minBy": "((T)>_)>T",
    "collectFirst": "((T)>U)>option[U]",
    "partition span": "((T)>_)>tuple[S,S]",
    "splitAt": "(_)>tuple[S,S]",
    "groupBy": "((T)>U)>map[U,S]",
    "grouped sliding": "(_)>list[S]",
    "zipWithIndex": "list[tuple[T,int]]",
    "zip lazyZip": "(list[U])>list[tuple[T,U]]",
    "foldLeft fold": "(U)>((U,T)>_)>U",
    "foldRight": "(U)>((T,U)>_)>U",
    "reduce reduceLeft reduceRight": "((T,T)>_)>T",
    "mkString": "string",
    "size length": "int",
    "isEmpty nonEmpty": "boolean",
}
_OPTION = {
    **_ANY,
    "get head orNull": "T",
    "getOrElse": "(_)>T",
    "orElse recover recoverWith": "(_)>S",
    "flatMap": "((T)>U)>U",
    "toOption": "option[T]",
    "toRight": "(U)>either[U,T]",
    "toEither": "either[_,T]",
    "isEmpty nonEmpty isDefined": "boolean",
}
MEMBERS = {
    "list": _LIST,
    "map": _LIST
    | {
        f"{APPLY} apply": "(K)>V",
        "get remove put": "(K)>option[V]",
        "getOrElse getOrElseUpdate": "(K,_)>V",
        "keys keySet keysIterator": "list[K]",
        "values valuesIterator": "list[V]",
        "mapValues": "((V)>U)>map[K,U]",
        "toMap view": "S",
    },
    "option": _OPTION | _mapping("option[U]") | {"fold": "(U)>((T)>U)>U"},
    "either": _OPTION | _mapping("either[K,U]") | {"fold": "((K)>U,(T)>U)>U", LEFT: "K", "swap left": "either[T,K]"},
    "future": _ANY | _mapping("future[U]") | {"flatMap": "((T)>U)>U", "recover recoverWith andThen": "(_)>S"},
    # Of any other generic type from outside, such as an effect, the last argument is taken for what it holds.
    "effect": {EACH: "T", "map": "((T)>U)>future[U]", "flatMap": "((T)>U)>U", "foreach tap flatTap": "((T)>_)>S"},
    "string": {
        "trim toLowerCase toUpperCase stripMargin capitalize": "S",
        "+ stripPrefix stripSuffix replace replaceAll substring take drop": "(_)>S",
        "split": "(_)>list[S]",
    },
    # What calling the companion of each makes.
    "make": {"list": "(U)>list[U]", "option": "(U)>option[U]", "future": "(U)>future[U]", "either": "(U)>either[_,U]"}
    | {"map": "(tuple[U,W])>map[U,W]"},
}
