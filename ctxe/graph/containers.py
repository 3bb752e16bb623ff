"""What the standard libraries' containers hold and hand back. Every language's are reduced to a few shapes."""

from ctxe.graph import members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Hit, Resolver, Unit, Value, Values
from ctxe.graph.values import external, holding, merge, outside
from ctxe.syntax import facts as f


def _table(**groups: str) -> dict[str, str]:
    return {name: meaning for meaning, names in groups.items() for name in names.split()}


_SHAPES = _table(
    list="list List Sequence MutableSequence Iterable Iterator Collection set Set frozenset FrozenSet AbstractSet "
    "deque Deque Generator AsyncIterator AsyncIterable AsyncGenerator Array ReadonlyArray ReadonlySet "
    "IterableIterator ArrayList LinkedList HashSet TreeSet Queue Stack Stream IEnumerable IList ICollection "
    "IReadOnlyList IReadOnlyCollection IQueryable IAsyncEnumerable Vec VecDeque BTreeSet MutableList MutableSet "
    "MutableCollection Flow vector array span unordered_set DbSet Seq IndexedSeq Vector ListBuffer LazyList",
    map="dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict Map ReadonlyMap WeakMap HashMap TreeMap "
    "LinkedHashMap ConcurrentHashMap Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary BTreeMap "
    "MutableMap map unordered_map",
    record="Record",
    tuple="tuple Tuple Entry KeyValuePair Pair Triple pair",
    future="Promise PromiseLike Awaitable Future Task ValueTask CompletableFuture",
    option="Option Optional Result ContextManager AbstractContextManager AsyncContextManager Supplier Lazy ContextVar "
    "Try",
    pointer="Box Rc Arc Pin Ref RefMut MutexGuard Cow ManuallyDrop unique_ptr shared_ptr weak_ptr optional",
    lock="Mutex RwLock RefCell",
    same="Partial Required Readonly NonNullable Omit Pick Exclude Extract NoInfer Nullable",
    callback="Consumer BiConsumer Function BiFunction Predicate Action Func",
)
# What a method of a list, a map, an option or a future returns.
_RESULTS = _table(
    item="pop popleft shift at find findLast get getFirst getLast peek poll remove setdefault getOrDefault "
    "computeIfAbsent First FirstOrDefault Last LastOrDefault Single SingleOrDefault Dequeue Pop Peek Find "
    "__next__ __enter__ __aenter__ unwrap expect unwrap_or unwrap_or_else unwrap_or_default orElse orElseThrow "
    "orElseGet result join next borrow borrow_mut firstOrNull lastOrNull single singleOrNull getOrNull getOrPut "
    "getOrElse maxByOrNull minByOrNull random removeFirst removeLast firstWhere front back begin FirstAsync "
    "FirstOrDefaultAsync",
    same="copy filter slice concat sort sorted reverse toSorted splice stream iterator iter iter_mut into_iter rev "
    "clone cloned as_ref as_mut as_deref take skip drain ok ok_or ok_or_else map_err collect distinct limit "
    "toList Where OrderBy OrderByDescending ToList ToArray Take Skip Distinct ConfigureAwait catch finally "
    "filterNot filterNotNull onEach sortedBy sortedByDescending sortedWith distinctBy reversed drop toSet "
    "toMutableList toMutableSet asSequence orEmpty takeWhile dropWhile toTypedArray where ThenBy ThenByDescending "
    "Include AsNoTracking ToListAsync AsEnumerable AsQueryable",
    option="findFirst findAny first last get_mut pop_front pop_back lock read write",
    values="values Values values_mut",
    keys="keys keySet Keys",
    entries="items entries entrySet",
    numbered="enumerate",
    mapped="map Select then mapNotNull",
    flattened="flatMap",
    keyed="associateBy",
    grouped="groupBy",
    first="getKey Key",
    second="getValue",
)
_ITERATORS = frozenset({"iterator", "const_iterator", "reverse_iterator", "const_reverse_iterator", "value_type"})
_PROPERTIES = frozenset({"Values", "Keys", "Key", "Value", "Result"})
_VISITORS = frozenset(
    """\
map forEach filter find findLast findIndex some every flatMap sort then for_each any all and_then filter_map
retain anyMatch allMatch ifPresent removeIf Select SelectMany Where Any All First FirstOrDefault OrderBy ForEach
mapNotNull filterNot onEach none first firstOrNull last lastOrNull single count sumOf sortedBy
sortedByDescending groupBy associate associateBy associateWith partition distinctBy maxByOrNull minByOrNull
maxOf minOf joinToString indexOfFirst takeWhile dropWhile where firstWhere each
GroupBy ThenBy ThenByDescending OrderByDescending Count Sum Max Min ToDictionary Last LastOrDefault Single
SingleOrDefault FirstOrDefaultAsync AnyAsync CountAsync Include""".split()
)
_SYNONYMS = {
    "String": "string",
    "str": "string",
    "Integer": "int",
    "Int": "int",
    "Long": "long",
    "number": "int",
    "Boolean": "boolean",
    "bool": "boolean",
}
SCALARS = frozenset({"string", "int", "long", "double", "float", "char", "byte", "short", "boolean"})
# Methods so common outside any workspace that a match by name alone says little.
COMMON = (
    frozenset(_RESULTS)
    | _VISITORS
    | frozenset(
        """\
append extend update add push set has delete clear close split strip replace format encode decode keys index
count insert put size length len name value toString equals hashCode includes indexOf startswith endswith lower
upper match search test call apply bind start stop run send open flush each new to_s String Error Close
from json text body headers exists path url""".split()
    )
)


def plain_name(name: str) -> str:
    name = "string" if name[:1] == '"' else name.rpartition(".")[2]
    return _SYNONYMS.get(name, name)


def external_type(r: Resolver, name: str, arguments: tuple[Values, ...]) -> Values:
    last = name.rpartition(".")[2]
    shape = _SHAPES.get(last)
    if last in ("Any", "any", "object"):
        return ()
    if arguments:
        if last == "Exclude" and len(arguments) == 2:
            dropped = {v.head(each) for each in arguments[1] if isinstance(each, v.External | v.Instance)}
            return tuple(each for each in arguments[0] if v.head(each) not in dropped)
        if shape == "same":
            return arguments[0]
        if last == "Awaited":
            return unwrap(arguments[0])
        if last == "ReturnType":
            return signatures.result(r, v.concrete(arguments[0]))
        if last == "InstanceType":
            return merge(r.instance(each.sym) for each in arguments[0] if isinstance(each, v.Defined))
    return external(shape or name, *arguments)


def _argument(value: Value, position: int) -> Values:
    arguments = v.arguments_of(value)
    return arguments[position] if position < len(arguments) else ()


def _held(value: Value) -> Values:
    return _argument(value, 1 if v.name_of(value) in ("map", "record") else 0)


def _pointed_at(pointer: Value) -> Values:
    values: Values = (pointer,)
    for _ in range(4):
        values = merge(_held(each) if v.name_of(each) == "pointer" else (each,) for each in values)
    return tuple(each for each in values if v.name_of(each) != "pointer")


def unwrap(values: Values) -> Values:
    return merge(_held(it) if type(it) is v.External and it.name in ("future", "option") else (it,) for it in values)


def member(r: Resolver, unit: Unit, value: v.External, name: str) -> list[Hit]:
    shape, plain = value.name, name.strip(".()")
    if value.arguments:
        if shape == "pointer":
            found = members.of(r, unit, _pointed_at(value), name)
            if not found and plain in ("get", "release", "lock", "value"):  # of a smart pointer
                return holding((v.Method("clone", value),))
            return holding((v.Method(plain, value),)) if plain in ("clone", "as_mut", "as_ref") else found
        if shape == "record":
            return holding(_held(value)) if _held(value) else []
        if unit.rules.plain_items and not name.endswith("()") and (held := _plain_property(value, name)):
            return holding(held)
        if plain in _PROPERTIES:
            return holding(
                _argument(value, 1) if (plain, shape) == ("Value", "tuple") else _method(r, unit, plain, value)
            )
        if shape in ("list", "map", "option", "future", "lock", "tuple"):
            return holding((v.Method(plain, value),))
    return holding(outside(f"{'string' if shape[:1] == chr(34) else shape}.{plain}"))


def _plain_property(value: v.External, name: str) -> Values:
    if name in _ITERATORS:  # an iterator has the members of its item, as a pointer does
        return external("tuple", *v.arguments_of(value)) if value.name == "map" else _held(value)
    if value.name == "tuple":
        return _argument(value, {"first": 0, "key": 0, "second": 1, "value": 1}.get(name, 2))
    if value.name == "map" and name in ("keys", "values"):
        return external("list", _argument(value, int(name == "values")))
    return _held(value) if value.name == "list" and name in ("first", "last") else ()


def _method(r: Resolver, unit: Unit, name: str, value: v.External, operands: tuple[int, ...] = ()) -> Values:
    meaning, held = _RESULTS.get(name, "item" if name in _PROPERTIES else ""), _held(value)
    if name == "join" and value.name == "list":
        return external("string")
    if name in ("begin", "find") and unit.rules.declares_apart:
        return _plain_property(value, "iterator")
    if meaning == "item" or (meaning == "option" and unit.rules.plain_items):
        return held
    if meaning == "option":
        option = external("option", held)
        return external("pointer", merge([option, held])) if name in ("lock", "read", "write") else option
    if meaning in ("mapped", "flattened") and operands:
        made = signatures.result(r, r.evaluate(unit, operands[0]))
        return external(value.name, made if meaning == "mapped" else item(r, unit, made, f.EACH))
    return _rearranged(meaning, value, held)


def _rearranged(meaning: str, value: v.External, held: Values) -> Values:
    if meaning == "same":
        return (value,)
    if meaning in ("values", "keys"):
        return external("list", held if meaning == "values" else _argument(value, 0))
    if meaning in ("entries", "numbered"):
        return external("list", external("tuple", _argument(value, 0) if value.name == "map" else (), held))
    if meaning in ("keyed", "grouped"):
        return external("map", (), held if meaning == "keyed" else external("list", held))
    return _argument(value, int(meaning == "second")) if meaning in ("first", "second") else ()


def call(
    r: Resolver, unit: Unit, callee: v.External | v.Method, operands: tuple[int, ...], explicit: tuple[Values, ...]
) -> Values:
    if isinstance(callee, v.Method):
        return _method(r, unit, callee.name, callee.of, operands)
    if callee.arguments is not None:
        return ()
    holder, last = ["", *callee.name.split(".")][-2:]
    given = r.evaluate(unit, operands[0]) if operands else ()
    if last in ("Some", "Ok"):
        return external("option", given)
    if last in ("new", "pin", "clone") and _SHAPES.get(holder) in ("pointer", "lock"):
        return given if last == "clone" else external(_SHAPES[holder], given)
    if holder == "Object" and last in ("values", "entries"):
        held = item(r, unit, given, f.ANY_ITEM)
        return external("list", held if last == "values" else external("tuple", (), held))
    if f"{holder}.{last}" in ("Object.assign", "Object.freeze", "Object.create", "Objects.requireNonNull"):
        return merge(r.evaluate(unit, each) for each in operands[: 3 if last == "assign" else 1])
    if last in ("toString", "ToString"):
        return external("string")
    if holder == "string" or last in ("str", "repr", "len", "int", "open"):
        return outside("builtin")
    return external_type(r, callee.name, explicit) if last[:1].isupper() or last in _SHAPES else ()


def expected(callee: Value, position: int) -> Values:
    """The type of a callback's parameter, or of the callback that a container's method takes."""
    if type(callee) is v.External and callee.name == "callback":
        return _argument(callee, position)
    if not isinstance(callee, v.Method):
        return ()
    held = _held(callee.of)
    if callee.name in _VISITORS:
        if callee.of.name == "map" and callee.name != "forEach":
            held = external("tuple", _argument(callee.of, 0), held)
        return external("callback", held, held if callee.name == "sort" else ())
    return held if callee.name in ("push", "unshift", "add") or (callee.name == "set" and position) else ()


def item(r: Resolver, unit: Unit, values: Values, which: int, depth: int = 0) -> Values:
    if which == f.RECEIVER:
        return merge(_held(each) for each in values if type(each) is v.External and each.name == "receiver")
    groups = []
    for value in v.concrete(values) if depth < 3 else ():
        if type(value) is v.External:
            groups.append(_builtin_item(r, unit, value, which, depth))
        elif type(value) is v.Defined:  # Generic[T], or iterating over an enumeration
            groups.append(r.instance(value.sym) if which == f.EACH else (value,))
        elif type(value) is v.Instance or type(value) is v.Object:
            groups.append(_own_item(r, unit, value, which, depth))
    return merge(groups)


def _own_item(r: Resolver, unit: Unit, value: Value, which: int, depth: int) -> Values:
    name = unit.rules.iterate_member if which == f.EACH else unit.rules.index_member
    held = r.values_of(members.of(r, unit, (value,), name, extend=False))
    held = tuple(each for each in held if type(each) is not v.Method and not v.is_opaque(each))
    if held and name != f.INDEXED:
        held = signatures.result(r, held)
        held = item(r, unit, held, which, depth + 1) if which == f.EACH else held
    if not held and isinstance(value, v.Instance):
        others = v.substitute(members.lineage(r, value.sym).others, (r.arguments_for(value.sym, value.arguments),))
        return item(r, unit, others, which, depth + 1)
    return held


def _builtin_item(r: Resolver, unit: Unit, value: v.External, which: int, depth: int) -> Values:
    shape = value.name
    if shape == "tuple":
        return _argument(value, which) if which >= 0 else merge(v.arguments_of(value))
    if shape == "pointer":
        return item(r, unit, _held(value), which, depth + 1)
    if shape in ("map", "record"):
        if which == f.EACH_KEY or (which == f.EACH and unit.rules.iterates_keys):
            return _argument(value, 0)
        return external("tuple", *v.arguments_of(value)) if which == f.EACH else _held(value)
    return _held(value) if shape in ("option", "channel") or (shape == "list" and which != f.EACH_KEY) else ()
