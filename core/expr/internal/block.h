#pragma once

#include <kernelpad/expr/internal/frame.h>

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

} // namespace kernelpad::expr
