#include <kernelpad/engine/poison.h>

#include <algorithm>
#include <cstring>

namespace kernelpad {
namespace {

template <typename T>
std::vector<std::byte> bytesOf(T value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

/// Looks at each element's first sizeof(Word) bytes.
template <typename Word>
Unwritten scan(const Array& array, bool skipFourth)
{
    const std::vector<std::byte> poison = poisonFor(array.dtype());
    const std::size_t size = itemSize(array.dtype());
    const std::byte* bytes = array.bytes().data();
    // One small integer equals the pattern by chance, so only four bytes in a row count.
    const std::size_t shortestRun = isInteger(array.dtype()) ? divUp(4, size) : 1;

    Unwritten unwritten;
    std::size_t run = 0;
    for (std::size_t i = 0; i < array.size(); ++i) {
        const std::size_t offset = i * size;
        const bool matches =
            std::memcmp(bytes + offset, &poison[offset & (poison.size() - 1)], sizeof(Word)) == 0;
        run = matches && !(skipFourth && i % 4 == 3) ? run + 1 : 0;
        if (run < shortestRun)
            continue;
        if (unwritten.count == 0)
            unwritten.first = i + 1 - run;
        unwritten.count += run == shortestRun ? run : 1;
    }
    return unwritten;
}

} // namespace

std::vector<std::byte> poisonFor(DType dtype)
{
    if (isInteger(dtype))
        return bytesOf<std::uint32_t>(0xdeadbeef);
    if (dtype == DType::Float16)
        return bytesOf<std::uint16_t>(0x7ead);
    if (dtype == DType::Float32 || dtype == DType::Complex64)
        return bytesOf<std::uint32_t>(0x7fdeadbe);
    return bytesOf<std::uint64_t>(0x7ffdeadbeefdeadb);
}

Unwritten findUnwritten(const Array& array, bool skipFourth)
{
    switch (std::min(itemSize(array.dtype()), poisonFor(array.dtype()).size())) {
    case 1:
        return scan<std::uint8_t>(array, skipFourth);
    case 2:
        return scan<std::uint16_t>(array, skipFourth);
    case 4:
        return scan<std::uint32_t>(array, skipFourth);
    default:
        return scan<std::uint64_t>(array, skipFourth);
    }
}

} // namespace kernelpad
