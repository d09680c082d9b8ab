// Any bytes must give an array or an Input error. An input's last byte also picks the options.

#include <kernelpad/io/read.h>
#include <kernelpad/model/arrays/summary.h>
#include <kernelpad/model/basics/error.h>

#include <cstdlib>
#include <fstream>

using namespace kernelpad;

namespace {

io::ReadOptions optionsFrom(std::uint8_t choice)
{
    io::ReadOptions options;
    if (choice < 0x80)
        return options;
    options.key = std::array{"", "0", "1", "x"}.at(choice & 3);
    options.delimiter = std::array{"", ",", ";", "space"}.at(choice >> 2 & 3);
    options.decimal = (choice & 0x10) != 0 ? "," : "";
    if ((choice & 0x60) != 0)
        options.dtype =
            std::array{DType::Int64, DType::UInt8, DType::Float16}.at((choice >> 5) - 5);
    return options;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const std::filesystem::path path = "input.dat";
    std::filesystem::remove(path); // overwriting would make some file systems wait for the disk
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
    const io::ReadOptions options = optionsFrom(size > 0 ? data[size - 1] : 0);
    try {
        summarize(io::readArray(path, options).array);
        if (!options.key.empty())
            io::listKeys(path, options);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::Input)
            std::abort();
    }
    return 0;
}
