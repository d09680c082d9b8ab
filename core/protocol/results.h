#pragma once

#include <kernelpad/expr/expression.h>
#include <kernelpad/protocol/report.h>

#include <set>

// Which arrays are the results of a run, and whether two runs have the same ones.

namespace kernelpad {

/// The arrays of one step.
struct ArrayUse {
    const Step* step = nullptr;
    std::size_t launches = 0;
    std::set<std::string> takes;
    std::set<std::string> mayWrite;
};

/// In the order of the steps, but for those that a run never launched. They refer to `notebook`.
std::vector<ArrayUse> arrayUses(const Notebook& notebook, const RunReport& report);

/// How the checks of a notebook relate to its steps. Its expressions must parse.
class CheckedArrays {
public:
    /// Both must outlive it. An inspection's report will do.
    CheckedArrays(const Notebook& notebook, const RunReport& report);

    /// The arrays whose elements an expression reads, before or after the steps.
    std::set<std::string> readBy(const std::string& expression) const;
    /// The names in its `equals`, or those that its Python function takes.
    expr::Names namesIn(const Check& check) const;
    /// Whether the steps may compute the result in another way than `equals` does. False only if a
    /// single launch makes it, from the arrays that `equals` reads.
    bool isOpaque(const Check& check) const;
    /// The inputs that `equals` names, and so reads as they are after the steps. None if it uses
    /// `.before` or `.after`. An array that a loop swaps, or that starts as zeros, is no input.
    std::vector<std::string> plainInputs(const Check& check) const;
    /// Whether a step that makes the check's results could also spoil this input unnoticed.
    bool isExposed(const std::string& input, const Check& check) const;

private:
    std::set<std::string> subjectsOf(const Check& check) const;
    std::vector<const ArrayUse*> writersFor(const Check& check) const;

    const Notebook& notebook_;
    const RunReport& report_;
    std::vector<ArrayUse> uses_;
};

/// Whether the steps have left an input other than it was.
bool hasChanged(const ArrayResult& array);

/// Whether an output holds nothing that could be compared: only poison and NaN.
bool holdsNoValue(const ArrayResult& array);

/// How an array differs from its form in another run, by the default tolerance of a check. Empty if
/// it doesn't. Elements that either run left unwritten are passed over. Throws an Input error if
/// memory runs out.
std::string differenceFrom(const ArrayResult& reference, const ArrayResult* array);

} // namespace kernelpad
