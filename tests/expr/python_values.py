"""Prints seeded random expressions, each with Python's value for i = 0, 1, ...

A value is "error" where Python raises one, and "skip" where docs/expressions.md says that the
languages part. The names match those in python_test.cpp.
"""

import ast
import math
import random

LANES = 12
NAMES = {
    "n": 7,
    "x": -2.5,
    "k32": [(j * 37) % 23 - 11 for j in range(LANES)],
    "u64": [(j * 0x9E3779B97F4A7C15) % 2**64 for j in range(LANES)],
    "f64": [(j * 7 % 12 - 5) * 0.375 for j in range(LANES)],
    "z": [complex(j - 4, 0.5 * (j % 3)) for j in range(LANES)],
}
INTEGERS = ["0", "1", "3", "5", "64", "True", "1_000", "0xff", "n", "i", "i", "i", "k32[i]",
            "k32[i // 2]", "u64[i]", "0x7FFFFFFFFFFFFFFF", "0xBF58476D1CE4E5B9", "9007199254740993"]
FLOATS = ["0.0", "0.1", "2.", ".5", "1e3", "9007199254740992.0", "x", "f64[i]", "f64[11 - i]"]
INTEGER_OPERATORS = ["+", "-", "*", "//", "%", "&", "|", "^"]
OPERATORS = ["+", "-", "*", "/", "//", "%", "and", "or", "<", "<=", ">", ">=", "==", "!="]
FUNCTIONS = ["abs", "floor", "ceil", "trunc", "round", "int", "float", "sqrt", "sin", "exp", "log",
             "tanh", "isnan"]
rng = random.Random(20240229)


def expression(depth, whole, variables=()):
    """Brackets are often left out, so that precedence is tested too."""
    if depth == 0:
        return rng.choice(INTEGERS + 4 * list(variables) + ([] if whole else 2 * FLOATS))

    def part(extra=()):
        text = expression(rng.randrange(depth), whole or rng.random() < 0.2, variables + extra)
        return f"({text})" if rng.random() < 0.6 else text

    def comprehension():
        name = f"v{len(variables)}"
        limits = rng.choice(["3", "i", "1, i % 5", "i, 0, -2", "-2, n, 3"])
        more = rng.choice(["", "", f" if ({part((name,))})", f" for w in range({name} % 3)"])
        function = rng.choice(["sum", "sum", "min", "max"])
        return f"{function}({part((name,))} for {name} in range({limits}){more})"

    forms = 4 * [lambda: f"{part()} {rng.choice(INTEGER_OPERATORS if whole else OPERATORS)} {part()}"]
    forms += [
        lambda: rng.choice(["-", "+", "~" if whole else "not "]) + part(),
        lambda: f"{part()} if {part()} else {part()}",
        lambda: f"{part()} < {part()} <= {part()}",
        lambda: f"{rng.choice(['min', 'max'])}({part()}, {part()}, {part()})",
        lambda: f"({part()} ** {rng.choice(['2', '3', '-1', '(i % 4)', '(2 - i % 4)'])})",
        comprehension,
    ]
    if whole:
        forms += [
            lambda: f"(({part()}) {rng.choice(['<<', '>>'])} {rng.choice(['1', '33', '(9 * i)'])})",
            lambda: f"({part()} * {part()} * u64[i] * u64[i]) {rng.choice(['& 0xFFFF', '% 2**64'])}",
            lambda: f"k32[{part()}]",
        ]
    else:
        forms += 2 * [lambda: f"{rng.choice(FUNCTIONS)}({part()})"]
        forms += [lambda: f"(({part()}) {rng.choice('+-*/')} z[i] * 2j){rng.choice(['', '.imag'])}"]
    return rng.choice(forms)()


class Differs(Exception):
    pass


class Elements(list):
    def __getitem__(self, index):
        if isinstance(index, (float, complex)):
            raise Differs
        if index < 0:
            raise IndexError
        return super().__getitem__(index)


def watch(value):
    global overflowed
    if isinstance(value, int):
        overflowed |= abs(value) >= 2**127
    elif not isinstance(value, range) and not abs(value) < 2.0**127:
        raise Differs
    return value


def real_function(function):
    def call(value):
        if isinstance(value, complex):
            raise Differs
        return function(value)
    return call


def extreme(function):
    def call(*values):
        values = list(values[0] if len(values) == 1 else values)
        if complex in map(type, values):
            raise TypeError  # Python lets a lone one through.
        return function(values)
    return call


def accurate_sum(terms):
    terms = list(terms)
    return math.fsum(terms) if float in map(type, terms) and complex not in map(type, terms) \
        else sum(terms)


class Watched(ast.NodeTransformer):
    def visit_BinOp(self, node):
        return ast.Call(ast.Name("watch", ast.Load()), [self.generic_visit(node)], [])

    visit_Call = visit_BinOp


def value(code, names):
    global overflowed
    overflowed = False
    try:
        result = eval(code, names)
    except (Differs, OverflowError):
        return "skip"
    except (ZeroDivisionError, ValueError) as error:
        return "error" if "integer" in str(error) or "empty" in str(error) else "skip"
    except (TypeError, IndexError):
        return "error"
    if isinstance(result, int):
        if not -(2**63) <= result < 2**64:
            return "error"
        result = int(result)
    elif isinstance(result, complex):
        result = f"complex({result.real!r}, {result.imag!r})"
    # Kernelpad may refuse what went past 128 bits, but must not give another value.
    return ("?" if overflowed else "") + str(result)


def main():
    names = {name: Elements(v) if isinstance(v, list) else v for name, v in NAMES.items()}
    names |= {name: real_function(getattr(math, name)) for name in FUNCTIONS if hasattr(math, name)}
    names |= {"watch": watch, "sum": accurate_sum, "min": extreme(min), "max": extreme(max)}
    printed = 0
    while printed < 4000:
        text = expression(4, rng.random() < 0.4)
        try:
            tree = ast.fix_missing_locations(Watched().visit(ast.parse(text, mode="eval")))
        except SyntaxError:
            print(text, "syntax", sep="\t")
            continue
        code = compile(tree, "expression", "eval")
        print(text, *(value(code, names | {"i": i}) for i in range(LANES)), sep="\t")
        printed += 1


main()
