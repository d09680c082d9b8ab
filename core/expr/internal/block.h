#pragma once

#include <kernelpad/expr/internal/frame.h>

#include <functional>

namespace kernelpad::expr {

/// The term's value in each lane of a frame, which has at least one. A branch sees only the lanes
/// that take it. Throws a Fault, or the scope's error that a Failure holds.
Column evaluateBlock(const Term& term, const Frame& frame);

/// If the term has `anyType`, converts Integers to Reals so that both columns have the same form.
void unifyIfAllowed(const Term& term, Column& first, Column& second);

/// The same as evaluateBlock, for an Aggregate.
Column evaluateAggregate(const Term& term, const Frame& frame);
/// An Aggregate that depends on no outer variable. A long one is shared among threads.
Number evaluateAggregate(const Term& term);

/// The passes of an Aggregate's loops, for each lane of a frame.
class Passes {
public:
    /// Neighbouring lanes share one result if the variables that the term uses are equal in them.
    Passes(const Term& term, const Frame& frame);

    std::size_t resultCount() const { return outer_.size(); }
    /// For each lane of the frame, the number of its result.
    const Lanes& resultOfLane() const { return resultOfLane_; }
    /// Calls `function` with a lane for each pass, in order and a block at a time.
    void visit(const std::function<void(const Frame&)>& function) const;

private:
    const Term& term_;
    Lanes resultOfLane_;
    Frame outer_{0};
};

/// Calls `function(result, first, end)` for each run of a block's passes that go into one result.
template <typename Function>
void forEachResult(const Frame& passes, Function function)
{
    const Integers& owners = passes[ownerSlot];
    for (std::size_t first = 0; first < owners.size();) {
        const std::int64_t owner = owners[first];
        std::size_t end = owners.back() == owner ? owners.size() : first + 1;
        while (end < owners.size() && owners[end] == owner)
            ++end;
        function(static_cast<std::size_t>(owner), first, end);
        first = end;
    }
}

} // namespace kernelpad::expr
