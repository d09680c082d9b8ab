#pragma once

#include <kernelpad/expr/internal/frame.h>

#include <functional>

namespace kernelpad::expr {

/// Passes of a loop, for one lane of the frame outside it.
struct Run {
    std::size_t lane;
    std::int64_t start;
    std::int64_t step;
    std::size_t count;

    /// Wraps around only past the end, where the value isn't used.
    std::int64_t at(std::size_t pass) const
    {
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(start) +
                                         pass * static_cast<std::uint64_t>(step));
    }

    Run part(std::size_t first, std::size_t length) const
    {
        return {lane, at(first), step, length};
    }

    Run after(std::size_t done) const { return part(done, count - done); }
};

/// The whole range of a For clause, for each lane.
std::vector<Run> rangesOf(const Term& clause, const Frame& frame);
std::size_t passCount(const std::vector<Run>& runs);
/// A lane for each pass of the runs, with the loop's variable in `slot`.
Frame innerFrame(const Frame& outer, Slot slot, const std::vector<Run>& runs);
/// Numbers the lanes in ownerSlot.
Frame withOwners(Frame frame);

/// Goes through an Aggregate's clauses, with these runs for the first. Calls `body` with a lane for
/// each pass, in order and a block at a time. Throws a Fault if the work limit is reached.
void visitPasses(const Term& term, const Frame& outer, const std::vector<Run>& runs,
                 const std::function<void(const Frame&)>& body);

/// The first loop of an Aggregate for each lane of a frame, and the passes that lanes can share.
///
/// Neighbouring lanes have one result if the variables that the term uses are equal in them. A
/// result continues the one before it if its terms are the same and only its range is longer, as in
/// a prefix sum.
class Passes {
public:
    Passes(const Term& term, const Frame& frame);

    /// For each lane of the frame, the number of its result.
    const Lanes& resultOfLane() const { return resultOfLane_; }
    /// A lane for each result.
    const Frame& outer() const { return outer_; }
    /// The whole range of each result.
    const std::vector<Run>& ranges() const { return ranges_; }

    /// False if no range is long enough to gain from sharing.
    bool hasKeys() const { return !keys_.empty(); }
    /// Results with equal keys have the same terms, as far as the shorter range goes.
    Integers keyOf(std::size_t result) const;
    bool continues(std::size_t result) const;
    /// The passes that each result needs beyond those of the one that it continues.
    std::vector<Run> newPasses() const;
    /// Whether the term is a sum of products that gains less from sharing than from Product.
    bool suitsProduct() const;

private:
    void findKeys();

    const Term& term_;
    Lanes resultOfLane_;
    Frame outer_{0};
    std::vector<Run> ranges_;
    std::vector<Integers> keys_; ///< a column for each part of the key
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
