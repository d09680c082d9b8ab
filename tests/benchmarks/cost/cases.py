"""Variants of kernels whose times on a GPU differ. Those of one family give the same result.

The model's constants were fitted to FITTED alone. UNSEEN shows how well it does on other kernels.
"""

from dataclasses import dataclass

IDS = "int i = get_global_id(0), j = get_global_id(1), l = get_local_id(0), m = get_local_id(1);"
WAIT = "barrier(CLK_LOCAL_MEM_FENCE);"


@dataclass
class Family:
    """`variants` has each one's global size, local size and body."""

    n: int
    arguments: str
    cells: str
    variants: dict[str, tuple[str, str, str]]

    def notebook(self, variant: str) -> str:
        sizes, local, body = self.variants[variant]
        sizes = ", ".join(f'"{size}"' for size in sizes.split(","))
        return (
            f"format = 1\nparams.n = {self.n}\n{self.cells}\n"
            f'steps = [{{ kernel = "k", global = [{sizes}], local = [{local}] }}]\n'
            f"program.source = '''kernel void k({self.arguments}, int n) {{\n{IDS}\n{body}\n}}'''"
        )


def array(name: str, shape: str, dtype: str = "float32", init: str = "") -> str:
    lengths = ", ".join(f'"{length}"' for length in shape.split(","))
    start = f', init = "{init}"' if init else ""
    return f'arrays.{name} = {{ dtype = "{dtype}", shape = [{lengths}]{start} }}\n'


def check(name: str, equals: str, every: int = 1) -> str:
    return f'checks = [{{ array = "{name}", equals = "{equals}", where = "i % {every} == 0" }}]'


def tiled_transpose(side: int, rows: int, padding: int) -> str:
    return f"""local float t[{side}][{side + padding}];
        int x = get_group_id(0) * {side}, y = get_group_id(1) * {side};
        for (int r = m; r < {side}; r += {rows}) t[r][l] = a[(y + r) * n + x + l];
        {WAIT}
        for (int r = m; r < {side}; r += {rows}) b[(x + r) * n + y + l] = t[l][r];"""


def tree(size: int, own: str, store: str, interleaved: bool = False) -> str:
    loop = (
        f"for (int s = 1; s < {size}; s *= 2) {{ {WAIT} if (l % (2 * s) == 0) t[l] += t[l + s]; }}"
        if interleaved
        else f"for (int s = {size // 2}; s > 0; s /= 2) {{ {WAIT} if (l < s) t[l] += t[l + s]; }}"
    )
    return f"local int t[{size}]; int own = 0; {own} t[l] = own; {loop} if (l == 0) {store}"


def strided(term: str) -> str:
    return f"for (int at = i; at < n; at += get_global_size(0)) {term}"


def tiled_product(side: int, each: int, second: str = "b[(s + m + e * ROWS) * n + i]") -> str:
    rows = side // each
    return f"""local float p[{side}][{side}], q[{side}][{side}]; float sum[{each}] = {{0}};
        int y = get_group_id(1) * {side} + m;
        for (int s = 0; s < n; s += {side}) {{
            for (int e = 0; e < {each}; ++e) {{
                p[m + e * ROWS][l] = a[(y + e * ROWS) * n + s + l]; q[m + e * ROWS][l] = {second};
            }}
            {WAIT}
            for (int k = 0; k < {side}; ++k) {{
                float v = q[k][l];
                for (int e = 0; e < {each}; ++e) sum[e] += p[m + e * ROWS][k] * v;
            }}
            {WAIT}
        }}
        for (int e = 0; e < {each}; ++e) c[(y + e * ROWS) * n + i] = sum[e];""".replace(
        "ROWS", str(rows)
    )


def plain_product(first: str, second: str, result: str) -> str:
    return f"float s = 0; for (int k = 0; k < n; ++k) s += a[{first}] * b[{second}]; c[{result}] = s;"


def local_histogram(bins: int) -> str:
    return f"""local int t[{bins}]; for (int b = l; b < {bins}; b += 256) t[b] = 0; {WAIT}
        {strided("atomic_inc(t + a[at]);")} {WAIT}
        for (int b = l; b < {bins}; b += 256) atomic_add(h + b, t[b]);"""


def histograms(n: int, bins: int) -> Family:
    return Family(
        n,
        "global const int *a, global int *h",
        array("a", "n", "int32", f"floor(rand() * {bins})")
        + array("h", str(bins), "int32", "zeros")
        + check("h", "sum(a == i)", bins // 2 - 1),
        {
            "global": ("n", "256", "atomic_inc(h + a[i]);"),
            "local": ("n", "256", local_histogram(bins)),
            "local, 64 each": ("n // 64", "256", local_histogram(bins)),
            "local, 8 groups": ("2048", "256", local_histogram(bins)),
        },
    )


def branches(count: int, index: str) -> str:
    cases = "".join(
        f"case {case}: for (int k = 0; k < 200; ++k) x = x * (0.99f + {case} * 0.001f) + 1; break;"
        for case in range(count)
    )
    return f"int at = {index}; float x = a[at]; switch (at % {count}) {{ {cases} }} b[at] = x;"


def passes(index: str) -> str:
    return f"""int at = {index}; float x = a[at]; int count = at % 32 == 0 ? 1000 : 10;
        for (int k = 0; k < count; ++k) x = x * 0.999f + 1;
        b[at] = x;"""


def geometric(ratio: str, count: str) -> str:
    """What `count` times x = x * ratio + 1 make of a."""
    power = f"({ratio}) ** ({count})"
    equals = f"a * {power} + (1 - {power}) / (1 - ({ratio}))"
    return f'checks = [{{ array = "b", equals = "{equals}", rtol = 1e-3 }}]'


TWO = "global const float *a, global float *b"
THREE = "global const float *a, global const float *b, global float *c"
SQUARE = array("a", "n,n", init="random") + array("b", "n,n")
SQUARES = array("a", "n,n", init="random") + array("b", "n,n", init="random") + array("c", "n,n")
LINES = array("a", "n", init="random") + array("b", "n")
ADD = "atomic_add(s, t[0]);"

FITTED = {
    "transpose 4096": Family(
        4096,
        TWO,
        SQUARE + check("b", "a[i1, i0]"),
        {
            "write columns": ("n,n", "32,8", "b[i * n + j] = a[j * n + i];"),
            "read columns": ("n,n", "32,8", "b[j * n + i] = a[i * n + j];"),
            "tile": ("n,n // 4", "32,8", tiled_transpose(32, 8, 0)),
            "padded tile": ("n,n // 4", "32,8", tiled_transpose(32, 8, 1)),
        },
    ),
    "sum": Family(
        1 << 24,
        "global const int *a, global int *s",
        array("a", "n", "int32", "random") + array("s", "1", "int32", "zeros") + check("s", "sum(a)"),
        {
            "atomics": ("n", "256", "atomic_add(s, a[i]);"),
            "interleaved tree": ("n", "256", tree(256, "own = a[i];", ADD, True)),
            "tree": ("n", "256", tree(256, "own = a[i];", ADD)),
            "32 each": ("n // 32", "256", tree(256, strided("own += a[at];"), ADD)),
            "16 groups": ("4096", "256", tree(256, strided("own += a[at];"), ADD)),
        },
    ),
    "product 2048": Family(
        2048,
        THREE,
        SQUARES + check("c", "sum(a[i0, k] * b[k, i1] for k in range(n))", 997),
        {
            "rows": ("n,n", "32,8", plain_product("j * n + k", "k * n + i", "j * n + i")),
            "columns": ("n,n", "32,8", plain_product("i * n + k", "k * n + j", "i * n + j")),
            "tile": ("n,n", "16,16", tiled_product(16, 1)),
            "8 each": ("n,n // 8", "32,4", tiled_product(32, 8)),
        },
    ),
    "histogram of 256": histograms(1 << 24, 256),
    "four branches": Family(
        1 << 22,
        TWO,
        LINES + geometric("0.99 + i % 4 * 0.001", "200"),
        {
            "by lane": ("n", "256", branches(4, "i")),
            "by warp": ("n", "256", branches(4, "i / 128 * 128 + i % 32 * 4 + i / 32 % 4")),
            "groups of 8": ("n", "8", branches(4, "i")),
        },
    ),
}

UNSEEN = {
    "transpose 8192": Family(
        8192,
        TWO,
        SQUARE + check("b", "a[i1, i0]"),
        {
            "one row high": ("n,n", "256,1", "b[i * n + j] = a[j * n + i];"),
            "a row each": ("n", "64", "for (int x = 0; x < n; ++x) b[x * n + i] = a[i * n + x];"),
            "tile of 16": ("n,n", "16,16", tiled_transpose(16, 16, 1)),
            "tile of 64": ("n,n // 16", "64,4", tiled_transpose(64, 4, 1)),
        },
    ),
    "row sums": Family(
        4096,
        "global const int *a, global int *s",
        array("a", "n,n", "int32", "random")
        + array("s", "n", "int32", "zeros")
        + check("s", "sum(a[i, k] for k in range(n))"),
        {
            "a row each": ("n", "64", "int t = 0; for (int k = 0; k < n; ++k) t += a[i * n + k]; s[i] = t;"),
            "atomics down": ("n,n", "32,8", "atomic_add(s + i, a[i * n + j]);"),
            "atomic trees": ("n,n", "128,1", tree(128, "own = a[j * n + i];", "atomic_add(s + j, t[0]);")),
            "a group each": (
                "128,n",
                "128,1",
                tree(128, strided("own += a[j * n + at];"), "s[j] = t[0];"),
            ),
        },
    ),
    "product with a transpose": Family(
        1024,
        THREE,
        SQUARES + check("c", "sum(a[i0, k] * b[i1, k] for k in range(n))", 997),
        {
            "plain": ("n,n", "32,8", plain_product("j * n + k", "i * n + k", "j * n + i")),
            "groups of 4 by 4": ("n,n", "4,4", plain_product("j * n + k", "i * n + k", "j * n + i")),
            "tile of 8": ("n,n", "8,8", tiled_product(8, 1, "b[i * n + s + m + e * ROWS]")),
            "4 each": ("n,n // 4", "32,8", tiled_product(32, 4, "b[i * n + s + m + e * ROWS]")),
        },
    ),
    "histogram of 16": histograms(1 << 23, 16),
    "histogram of 4096": histograms(1 << 24, 4096),
    "uneven loops": Family(
        1 << 22,
        TWO,
        LINES + geometric("0.999", "1000 if i % 32 == 0 else 10"),
        {
            "mixed": ("n", "256", passes("i")),
            "sorted": ("n", "256", passes("i % (n / 32) * 32 + i / (n / 32)")),
            "sorted in each group": ("n", "1024", passes("i - l + l % 32 * 32 + l / 32")),
        },
    ),
}
