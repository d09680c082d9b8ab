#pragma once

#include <cstddef>
#include <type_traits>

// Visits each field of an aggregate, so that no message needs a list of its fields that could miss
// one.

namespace kernelpad::wire {

struct AnyField {
    template <typename T>
    operator T() const; // NOLINT(google-explicit-constructor): it stands for any initialiser
};

template <typename T, typename... Fields>
consteval std::size_t fieldCount()
{
    if constexpr (requires { T{Fields()..., AnyField()}; })
        return fieldCount<T, Fields..., AnyField>();
    else
        return sizeof...(Fields);
}

#define KERNELPAD_VISIT_FIELDS(n, ...)                                                             \
    if constexpr (count == (n)) {                                                                  \
        auto& [__VA_ARGS__] = value;                                                               \
        visit(__VA_ARGS__);                                                                        \
    }

/// Calls `visit(field...)`.
template <typename T, typename Visit>
void visitFields(T& value, Visit&& visit)
{
    constexpr std::size_t count = fieldCount<std::remove_const_t<T>>();
    static_assert(count >= 1 && count <= 20);
    KERNELPAD_VISIT_FIELDS(1, a)
    KERNELPAD_VISIT_FIELDS(2, a, b)
    KERNELPAD_VISIT_FIELDS(3, a, b, c)
    KERNELPAD_VISIT_FIELDS(4, a, b, c, d)
    KERNELPAD_VISIT_FIELDS(5, a, b, c, d, e)
    KERNELPAD_VISIT_FIELDS(6, a, b, c, d, e, f)
    KERNELPAD_VISIT_FIELDS(7, a, b, c, d, e, f, g)
    KERNELPAD_VISIT_FIELDS(8, a, b, c, d, e, f, g, h)
    KERNELPAD_VISIT_FIELDS(9, a, b, c, d, e, f, g, h, i)
    KERNELPAD_VISIT_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
    KERNELPAD_VISIT_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
    KERNELPAD_VISIT_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    KERNELPAD_VISIT_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    KERNELPAD_VISIT_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    KERNELPAD_VISIT_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    KERNELPAD_VISIT_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    KERNELPAD_VISIT_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    KERNELPAD_VISIT_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    KERNELPAD_VISIT_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    KERNELPAD_VISIT_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
}

#undef KERNELPAD_VISIT_FIELDS

} // namespace kernelpad::wire
