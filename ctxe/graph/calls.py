"""What a call returns, which overload it picks, and what it expects of its arguments."""

from ctxe.graph import containers, members, signatures
from ctxe.graph import values as v
from ctxe.graph.interfaces import Resolver, Sym, Unit, Value, Values
from ctxe.graph.signatures import accepts, is_variadic, parameter, result, written_type
from ctxe.graph.values import merge, substitute
from ctxe.syntax import facts as f
from ctxe.syntax.definitions import TYPE_KINDS, VALUE_KINDS

_MISMATCH = -20
UNRELATED = -2  # as far as the graph knows
_ANYTHING = frozenset({"Object", "object", "any", "Any", "dynamic"})


def fit(r: Resolver, function: v.Function, count: int, arguments: list[Values]) -> int:
    """How well the arguments suit a function. Below zero, they cannot."""
    rules, listed = function.unit.rules, len(function.shape.parameters)
    if not accepts(function, count):  # but a definition does not repeat the defaults of its declaration
        return _fit_of_types(r, function, arguments) - 1 if rules.declares_apart and count < listed else 5 * _MISMATCH
    # A fixed list of parameters beats a variable one, but not on the strength of an argument that is unknown.
    is_doubtful = rules.declares_apart and any(all(map(v.is_opaque, each)) for each in arguments)
    score = 0 if is_variadic(function) or is_doubtful else 1
    passes_array = len(arguments) == listed > 0 and "list" in map(v.name_of, arguments[-1])
    if is_variadic(function) and passes_array and rules.spreads_arrays:
        score += 2  # and so it beats a type variable
    return score + _fit_of_types(r, function, arguments)


def _fit_of_types(r: Resolver, function: v.Function, arguments: list[Values]) -> int:
    score = 0
    for position, given in enumerate(arguments):
        wanted = parameter(r, function, position)
        if wanted and given:
            score += max(suits(r, each, target) for each in v.concrete(given) or given for target in wanted)
    return score


def suits(r: Resolver, given: Value, wanted: Value, depth: int = 0) -> int:
    if type(given) is v.Variable or type(wanted) is v.Variable:  # T[] is no int[], nor the other way round
        return _MISMATCH if depth and {v.name_of(given), v.name_of(wanted)} & containers.SCALARS - {"string"} else 0
    if v.is_opaque(given):
        return 0
    if type(wanted) is v.External:
        return _suits_external(r, given, wanted, depth)
    if type(wanted) is v.Instance and type(given) is v.Instance:
        return 4 if given.sym == wanted.sym else 2 if wanted.sym in members.lineage(r, given.sym).types else UNRELATED
    if type(given) is v.External:
        return _MISMATCH if containers.plain_name(given.name) in containers.SCALARS else UNRELATED
    return 2 if type(given) is type(wanted) else 0


def extends(r: Resolver, extended: Value, receivers: Values) -> bool:
    """Whether an extension of this type is for one of the receivers."""
    return any(isinstance(extended, v.Variable) or suits(r, given, extended) > 0 for given in v.concrete(receivers))


def _suits_external(r: Resolver, given: Value, wanted: v.External, depth: int) -> int:
    name = containers.plain_name(wanted.name)
    if name in _ANYTHING:
        return 0
    if not isinstance(given, v.External):
        return _MISMATCH if name in containers.SCALARS or wanted.name == "list" else 0
    if containers.plain_name(given.name) == name:
        items = zip(given.arguments or (), wanted.arguments or (), strict=False)
        return 4 + sum(suits(r, a[0], b[0], depth + 1) for a, b in items if a and b and depth < 3)
    if _is_no_text(name, containers.plain_name(given.name)):
        return _MISMATCH
    return _MISMATCH if "list" in (name, given.name) and {name, given.name} & containers.SCALARS else UNRELATED


def _is_no_text(wanted: str, given: str) -> bool:
    """Nothing else is a string, and a string is no exception."""
    return (wanted == "string" and given not in _ANYTHING) or (given == "string" and wanted.endswith("Exception"))


def _functions(r: Resolver, unit: Unit, callees: Values) -> Values:
    """With each callable object replaced by its call signatures."""
    groups = []
    for value in v.concrete(callees):
        if type(value) is v.Instance or type(value) is v.Object:
            groups.append(r.values_of(members.of(r, unit, (value,), unit.rules.call_member, extend=False)))
        else:
            groups.append((value,))
        if type(value) is v.Instance:
            groups.append(_signature_of(r, unit, value))
    return merge(groups)


def _signature_of(r: Resolver, unit: Unit, instance: v.Instance) -> Values:
    """Its type may be a function type with a name."""
    if (known := unit.rules.signature_of(r, instance)) is not None:
        return known
    written = r.evaluate(instance.sym.unit, r.declared(instance.sym).value)
    return substitute(written, (r.arguments_for(instance.sym, instance.arguments),))


def _explicit(r: Resolver, unit: Unit, number: int) -> tuple[Values, ...]:
    return v.arguments_of(given[0]) if number and (given := r.evaluate(unit, number)) else ()


def evaluate(r: Resolver, unit: Unit, call: f.Call[int]) -> Values:
    explicit, target = _explicit(r, unit, call.generics), unit.expressions[call.callee]
    if type(target) is f.Member and target.name == f.CONSTRUCTOR:
        return merge([_constructed(r, unit, each, explicit) for each in v.concrete(r.evaluate(unit, target.of))])
    callees = _functions(r, unit, r.evaluate(unit, call.callee))
    functions = _chosen(r, unit, call, v.functions(callees))
    groups = [_applied(r, unit, it, r.evaluate(it.unit, it.shape.result), explicit, call.arguments) for it in functions]
    for value in callees:
        if type(value) is v.Defined and r.kind(value.sym) in TYPE_KINDS:
            groups.append(r.instance(value.sym, explicit))
        elif type(value) is v.External or type(value) is v.Method:
            groups.append(containers.call(r, unit, value, call.arguments, explicit))
    if unit.rules.accessors and not functions and _is_accessor(r, unit, call.callee):
        # A builder's setter, or a fluent one, hands its object back.
        return r.evaluate(unit, target.of if call.count > 0 and isinstance(target, f.Member) else call.callee)
    return merge(groups)


def _chosen(r: Resolver, unit: Unit, call: f.Call[int], functions: list[v.Function]) -> list[v.Function]:
    if len(functions) < 2:
        return functions
    if arguments := [r.evaluate(unit, each) for each in call.arguments]:
        return [max(functions, key=lambda each: fit(r, each, call.count, arguments))]
    return [each for each in functions if accepts(each, call.count)] or functions


def _is_accessor(r: Resolver, unit: Unit, callee: int) -> bool:
    return any(r.kind(sym) in VALUE_KINDS for sym in v.symbols(r.denote(unit, callee)))


def _variables(function: v.Function) -> list[f.TypeVariable[int]]:
    listed = (function.unit.expressions[number] for number in function.shape.variables)
    return [each for each in listed if isinstance(each, f.TypeVariable)]


def inferred(r: Resolver, sym: Sym, wanted: Values, given: Values) -> dict[str, Values]:
    """What a value of the wanted type says about a function's type variables."""
    found: dict[str, Values] = {}
    for function in signatures.of_symbols(r, sym):
        _unify(r, wanted, given, [each.name for each in _variables(function)], found, 0)
    return found


def instantiated(r: Resolver, value: Value, arguments: tuple[Values, ...]) -> Values:
    """An instance of a type. What is no type stays as it is."""
    if type(value) is v.Defined:
        return r.instance(value.sym, arguments)
    return containers.external_type(r, value.name, arguments) if v.is_opaque(value) else (value,)


def _constructed(r: Resolver, unit: Unit, value: Value, explicit: tuple[Values, ...]) -> Values:
    if type(value) is v.Defined or v.is_opaque(value) or unit.rules.overloads:  # there, what follows `new` is a type
        return instantiated(r, value, explicit)
    return result(r, r.values_of(members.of(r, unit, (value,), f.CONSTRUCTOR)))  # a value with a construct signature


def _applied(
    r: Resolver,
    unit: Unit,
    function: v.Function,
    values: Values,
    explicit: tuple[Values, ...],
    operands: tuple[int, ...],
    wanted: int = 0,
) -> Values:
    """Types from a signature, with its type variables given, or inferred from the arguments and the wanted result."""
    home, shape = function.unit, function.shape
    if not shape.variables:
        return substitute(values, function.substitutions)
    variables = _variables(function)
    names = [each.name for each in variables]
    mapping = dict(zip(names, explicit, strict=False))
    if values and not explicit:
        for written, given in (*zip(shape.parameters, operands, strict=False), (shape.result, wanted)):
            _unify(r, r.evaluate(home, written), r.evaluate(unit, given), names, mapping, 0)
    for it in variables:
        mapping[it.name] = mapping.get(it.name) or substitute(r.evaluate(home, it.default), (mapping.copy(),))
    # The function's own variables go first under other names, which those of the receiver's type cannot be taken for.
    hidden: dict[str, Values] = {name: (v.Variable(name + "'"),) for name in mapping if mapping[name]}
    return substitute(values, (hidden, *function.substitutions, {name + "'": mapping[name] for name in hidden}))


def _unify(
    r: Resolver, wanted: Values, given: Values, variables: list[str], found: dict[str, Values], depth: int
) -> None:
    if not given or depth > 3:
        return
    for target in wanted:
        if type(target) is v.Variable and target.name in variables and not found.get(target.name):
            found[target.name] = given
        arguments = v.arguments_of(target)
        for value in given[:3]:
            if type(target) is type(value) is v.Function:
                _unify(r, result(r, (target,)), result(r, (value,)), variables, found, depth + 1)
            elif arguments and v.head(target) == v.head(value):
                for inner, held in zip(arguments, v.arguments_of(value), strict=False):
                    _unify(r, inner, held, variables, found, depth + 1)
            elif arguments and type(value) is v.Defined and type(target) is v.External:  # Class<T>, given a class
                _unify(r, arguments[0], r.instance(value.sym), variables, found, depth + 1)


def expected(r: Resolver, unit: Unit, it: f.Argument[int]) -> Values:
    callees = _functions(r, unit, r.evaluate(unit, it.callee))
    fitting = [each for each in v.functions(callees) if accepts(each, it.count)]
    explicit = _explicit(r, unit, it.generics)
    groups = [
        _applied(r, unit, one, written_type(r, one, it.position), explicit, it.earlier, it.wanted) for one in fitting
    ]
    return merge([*groups, *(containers.expected(each, it.position) for each in callees)])
