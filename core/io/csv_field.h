#pragma once

#include <string>
#include <string_view>

namespace kernelpad::io {

/// The text as a quoted field. A spreadsheet would run one that starts like a formula, even in
/// quotes, so that gets a leading `'`.
std::string csvField(std::string_view text);

} // namespace kernelpad::io
