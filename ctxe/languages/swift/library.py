"""What Swift's standard collections, `Result` and optionals take and hand back."""

# Members that no source names. They stand for a step that only the binder can take.
EACH = "<each>"  # what a loop gets
LISTED = "<listed>"  # an item of an array literal, which may also stand for an option set
SLICE = "<slice>"  # a range of a collection
ROOT = "<root>"  # what a key path starts from
MEMBERWISE = "<memberwise>"  # the struct that an initialiser makes, if the compiler writes that
STATICS = "<statics>"  # the type of a value, if that is known
PARAMETER = "<parameter>"

_SEQUENCES = (
    "Array ArraySlice ContiguousArray Set Sequence Collection BidirectionalCollection RandomAccessCollection "
    "MutableCollection RangeReplaceableCollection AsyncSequence AsyncStream AsyncThrowingStream Range ClosedRange"
)
# For each shape, the types whose extensions it has. A type of the first kind has that shape.
KIN = {
    "list": ("list", *_SEQUENCES.split()),
    "map": ("map", "Dictionary", "Collection", "Sequence"),
    "string": ("string", "String", "Substring", "StringProtocol"),
    "option": ("option", "Result"),
    "int": ("int", "Int", "BinaryInteger", "FixedWidthInteger", "Numeric", "Comparable"),
    "boolean": ("boolean", "Bool"),
    "future": ("future", "Task"),
}
SHAPES = {name: shape for shape in reversed(KIN) for name in KIN[shape]}
_VARIABLES = {"list": ("Element",), "map": ("Key", "Value"), "option": ("Success", "Failure")}


def parameter(position: int, count: int) -> str:
    """The member of a closure's type that is one of the parameters which it is written with."""
    return f"{PARAMETER} {position} {count}"


def variables_of(name: str) -> tuple[str, ...]:
    return ("Wrapped",) if name == "Optional" else _VARIABLES.get(SHAPES.get(name, ""), ())


# A call has "()" after its name, or "{}" if it starts with a closure. T is the item, and S the receiver.
_SEQUENCE = {
    f"first last {EACH} {LISTED}": "T",
    f"lazy {SLICE}": "S",
    "count startIndex endIndex": "int",
    "indices": "Range[int]",
    "isEmpty": "boolean",
    "subscript(int)": "(int)>T",
    "subscript(Range)": "(Range)>S",
    "subscript(ClosedRange)": "(ClosedRange)>S",
    "subscript() removeFirst() removeLast() popLast() popFirst() randomElement() min() max() next()": "(_)>T",
    "sorted() reversed() shuffled() dropFirst() dropLast() prefix() suffix() makeIterator()": "(_)>S",
    "first{} last{}": "((T)>_)>T",
    "filter() filter{} drop{} prefix{}": "((T)>_)>S",
    "sorted{} sort{}": "((T,T)>_)>S",
    "min{} max{}": "((T,T)>_)>T",
    "forEach() forEach{} contains{} allSatisfy() allSatisfy{} removeAll{} partition{}": "((T)>_)>boolean",
    "firstIndex{} lastIndex{} index{} count{}": "((T)>_)>int",
    "map() map{} compactMap() compactMap{}": "((T)>U)>list[U]",
    "flatMap() flatMap{}": "((T)>list[U])>list[U]",
    "reduce()": "(U,(U,T)>U)>U",
    "enumerated()": "()>list[tuple[int,T]]",
    "split() split{}": "(_)>list[S]",
    "append() insert() contains() yield()": "(T,_)>boolean",
    "firstIndex() lastIndex()": "(T)>int",
    "remove()": "(T)>T",
    "union() subtracting() intersection() formUnion() subtract() isDisjoint() isSubset() append(contentsOf) "
    "insert(contentsOf) elementsEqual() starts()": "(S,_)>S",
}
MEMBERS = {
    "list": _SEQUENCE,
    "map": _SEQUENCE
    | {
        "keys": "list[K]",
        "values": "list[V]",
        "subscript()": "(K,V)>V",
        "removeValue()": "(K)>V",
        "updateValue()": "(V,K)>V",
        "mapValues() mapValues{} compactMapValues() compactMapValues{}": "((V)>U)>map[K,U]",
        "merging()": "(S,(V,V)>V)>S",
    },
    "string": _SEQUENCE
    | {
        "lowercased() uppercased() trimmingCharacters() replacingOccurrences() appending() replacing()": "(_)>S",
        "components()": "(_)>list[S]",
        "description capitalized": "S",
    },
    "tuple": {"0 key offset": "K", "1 value element": "V"},
    "option": {
        "get()": "()>T",
        "success success()": "(T)>S",
        "failure failure()": "(V)>S",
        "map() map{}": "((T)>U)>option[U,V]",
        "flatMap() flatMap{}": "((T)>U)>U",
        "mapError() mapError{}": "((V)>U)>option[T,U]",
    },
    "future": {"value": "T"},
    "optional": {"map() map{} flatMap() flatMap{}": "((S)>U)>U"},
}
