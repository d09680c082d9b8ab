#pragma once

#include <kernelpad/io/read.h>
#include <kernelpad/io/record.h>
#include <kernelpad/model/arrays/summary.h>

#include <string>
#include <vector>

namespace kernelpad {

/// From this size on, each stage of the work on an array is worth a line of progress.
inline constexpr std::size_t largeArrayBytes = 16 << 20;

/// An array's values before the steps, kept from run to run because making them can be slow.
struct Input {
    std::string recipe; ///< all that the values depend on: equal recipes give equal values
    Array array;
    ArraySummary summary;
    std::string description; ///< how its file was read
    std::vector<std::string> warnings;
    std::vector<std::string> columnNames; ///< of the table that it was read from
    io::Origin origin = io::Origin::Array;
    /// Losses in the conversion to its dtype that `convert` doesn't allow. See ConvertedArray.
    bool clips = false;
    bool drops = false;
    std::vector<std::filesystem::path> reads; ///< by the Python that made it
    std::vector<io::RecordField> fields;      ///< if its file holds records
};

} // namespace kernelpad
