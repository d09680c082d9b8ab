#pragma once

#include <kernelpad/ops/kernel_style.h>
#include <kernelpad/ops/operation.h>
#include <kernelpad/ops/operation_template.h>

// A driver's compiler can turn a right kernel into a wrong program. So when a built-in template
// meets a driver for the first time, it runs on test data and compares the results with the host's.

namespace kernelpad::detail {

/// Runs an operation on this queue, and returns whether all of its results are right.
using Proof = std::function<bool(const Queue&)>;

/// Runs the proof on each device whose driver hasn't passed it yet, and throws a Device error if it
/// fails. `variant` is all that the kernels depend on, besides the operation and its tuning. Passes
/// are kept in the user's cache folder, and failures are not.
void prove(const Context& context, const Tuner& tuner, const std::string& operation,
           const Tuning& tuning, const std::string& variant, const Proof& proof);
/// The variant is the template's program.
void prove(const OperationTemplate& compiled, const Tuner& tuner, const Proof& proof);

/// The tuner for the template of a trial or of a proof.
inline Tuner onTrial(const Tuning& tuning)
{
    return Tuner(tuning).withoutProof();
}

/// Lengths of a row to prove an operation on: shorter than a vector, within one tile, of several
/// tiles, and on a CPU long enough for streaming stores. None is a round number.
std::vector<std::size_t> proofLengths(std::size_t elementSize, KernelStyle style);
/// Matrices with rows of those lengths. The shorter they are, the more rows there are.
std::vector<Shape> proofShapes(std::size_t elementSize, KernelStyle style);

/// Runs the operation on arrays without padding. Each output must start with the given bytes.
bool gives(std::shared_ptr<Operation> operation, const std::map<std::string, HostArray>& inputs,
           const std::map<std::string, HostArray>& outputs);

// The host can't run a user's OpenCL C. An operation that takes some is proven with simple code in
// its place, on small whole numbers, whose sums are exact in any order.

/// The type itself if it consists of numbers only, or else an unsigned integer.
ElementType typeForProof(const ElementType& type);
/// Builds a template for this type with this tuner, and returns whether its results are right.
using SimpleProof = std::function<bool(const Queue&, const ElementType&, const Tuner&)>;
/// As `prove`, for a template of the user's `type`. The proof gets the `typeForProof`, and the
/// template's own tuning if that is the same type.
void proveWithSimpleCode(const OperationTemplate& compiled, const ElementType& type,
                         const Tuner& tuner, const std::string& variant, const SimpleProof& proof);
/// The numbers in one element of such a type.
std::size_t lanesOf(const ElementType& type);
/// Random numbers for each lane of a matrix.
std::vector<std::int64_t> smallNumbers(const ElementType& type, std::size_t rows,
                                       std::size_t columns);
/// The numbers in this type. Integers wrap round.
HostArray arrayOfNumbers(const ElementType& type, const Shape& shape,
                         std::span<const std::int64_t> numbers);

} // namespace kernelpad::detail
