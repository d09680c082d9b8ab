#pragma once

#include <kernelpad/expr/value.h>

namespace kernelpad::expr {

/// A number as Python writes it: 12, 1_000, 0xFF, 0o17, 0b101, 1.5, .5e-3, 2j. Throws a Fault.
Value readLiteral(std::string_view text);

} // namespace kernelpad::expr
