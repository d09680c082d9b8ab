#pragma once

#include <kernelpad/expr/functions.h>
#include <kernelpad/model/arrays/array.h>

#include <vector>

namespace kernelpad::expr {

/// The lanes evaluated together: enough to hide the cost of walking the tree, and few enough for
/// the columns in use to stay in the first-level cache.
inline constexpr std::size_t blockSize = 512;

using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;
using Complexes = std::vector<Complex>;
using Numbers = std::vector<Number>;

/// A value for each lane of a block. Numbers are the slow form, for lanes of differing types and
/// for integers past 64 bits.
using Column = std::variant<Integers, Reals, Complexes, Numbers>;

/// Positions in a block.
using Lanes = std::vector<std::uint32_t>;

std::size_t laneCount(const Column& column);
Number laneOf(const Column& column, std::size_t lane);
Column repeated(const Number& number, std::size_t count);

/// The fastest form that keeps every lane's value and type.
Column narrowed(Numbers numbers);
Numbers toNumbers(Column column);
Complexes toComplexes(Column column);
/// Drops imaginary parts.
Reals toReals(Column column);
/// Throws as requireInteger does.
Integers toIntegers(Column column, std::string_view what);
bool hasComplex(const Column& column);
/// True for Reals, and for Integers that doubles hold exactly.
bool isExactAsReals(const Column& column);

/// The lanes that are true, and the others.
std::pair<Lanes, Lanes> splitByTruth(const Column& column);

template <typename T>
std::vector<T> gather(const std::vector<T>& values, const Lanes& lanes)
{
    std::vector<T> picked(lanes.size());
    for (std::size_t at = 0; at < lanes.size(); ++at)
        picked[at] = values[lanes[at]];
    return picked;
}

Column gather(const Column& column, const Lanes& lanes);
/// Puts together the results for the two halves of splitByTruth.
Column merge(Column first, const Lanes& firstLanes, Column second, const Lanes& secondLanes);

/// Lane by lane, the same as for one Number.
Column compute(const Operation& operation, Column operand);
Column compute(const Operation& operation, Column left, Column right);

} // namespace kernelpad::expr
