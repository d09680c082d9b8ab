#include <kernelpad/engine/poison.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace kernelpad {
namespace {

template <typename T>
std::vector<std::byte> bytesOf(T value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

std::vector<std::byte> patternFor(DType dtype, std::size_t number)
{
    if (isInteger(dtype))
        return bytesOf(static_cast<std::uint32_t>(0xdeadbeef - number * 0x01030507));
    if (dtype == DType::Float16)
        return bytesOf<std::uint16_t>(0x7ead);
    if (dtype == DType::Float32 || dtype == DType::Complex64)
        return bytesOf<std::uint32_t>(0x7fdeadbe);
    return bytesOf<std::uint64_t>(0x7ffdeadbeefdeadb);
}

/// A mask that takes no memory until its first element is set.
class Mask {
public:
    explicit Mask(Shape shape) : shape_(std::move(shape)) {}

    void set(std::size_t first, std::size_t count = 1)
    {
        if (!flags_)
            std::ranges::fill(flags_.emplace(DType::Bool, shape_).bytes(), std::byte{0});
        std::ranges::fill(flags_->bytes().subspan(first, count), std::byte{1});
    }

    std::optional<Array> finish() &&
    {
        return flags_ ? std::optional(std::move(*flags_).finish()) : std::nullopt;
    }

private:
    Shape shape_;
    std::optional<ArrayBuilder> flags_;
};

/// Looks at the first sizeof(Word) bytes of each element. One small integer equals the pattern by
/// chance, so only four bytes in a row count.
template <typename Word>
void findIntegers(const Array& array, std::span<const std::byte> pattern, Mask& mask)
{
    const std::size_t size = itemSize(array.dtype());
    const std::size_t shortestRun = std::min(divUp(4, size), array.size());
    const std::byte* bytes = array.bytes().data();
    std::size_t run = 0;
    for (std::size_t i = 0; i < array.size(); ++i) {
        const bool matches =
            std::memcmp(bytes + i * size, &pattern[i * size % 4], sizeof(Word)) == 0;
        run = matches ? run + 1 : 0;
        if (run >= shortestRun)
            mask.set(i + 1 - shortestRun, shortestRun);
    }
}

/// Clears the flags of the bytes that belong to a number of the type.
void findPadding(const TypeLayout& type, std::span<char> isPadding)
{
    switch (type.kind) {
    case TypeLayout::Kind::Struct:
        for (const TypeLayout& member : type.members)
            findPadding(member, isPadding.subspan(member.offset, member.size));
        break;
    case TypeLayout::Kind::Array:
        for (std::size_t i = 0, size = type.members.front().size; i < type.lanes; ++i)
            findPadding(type.members.front(), isPadding.subspan(i * size, size));
        break;
    case TypeLayout::Kind::Number:
        std::ranges::fill(isPadding.first(type.lanes * itemSize(type.scalar)), 0);
        break;
    case TypeLayout::Kind::Opaque:
        std::ranges::fill(isPadding, 0);
    }
}

bool isNan(const Array& array, std::size_t index)
{
    return array.visit([index]<typename T>(std::span<const T> values) {
        if constexpr (isComplexType<T>)
            return std::isnan(values[index].real()) || std::isnan(values[index].imag());
        else
            return std::isnan(static_cast<double>(values[index]));
    });
}

} // namespace

Poison::Poison(DType dtype, std::size_t number) : dtype_(dtype), pattern_(patternFor(dtype, number))
{
}

Poison Poison::alternative() const
{
    Poison other = *this;
    for (std::byte& byte : other.pattern_)
        byte = isInteger(dtype_) ? ~byte : std::byte{0x3c};
    return other;
}

Array Poison::filled(const Shape& shape) const
{
    ArrayBuilder array(dtype_, shape);
    const std::span<std::byte> bytes = array.bytes();
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = pattern_[i & (pattern_.size() - 1)];
    return std::move(array).finish();
}

Array Poison::withoutPadding(const Array& array, const TypeLayout& type) const
{
    std::vector<char> isPadding(type.size, 1);
    findPadding(type, isPadding);
    if (std::ranges::count(isPadding, 1) == 0)
        return array;
    ArrayBuilder copy(array.dtype(), array.shape());
    const std::span<std::byte> bytes = copy.bytes();
    std::ranges::copy(array.bytes(), bytes.begin());
    // Whole numbers only: a kernel may keep something of its own in a 3-vector's fourth place.
    const std::size_t size = std::min(itemSize(dtype_), pattern_.size());
    for (std::size_t at = 0; at < bytes.size(); at += size)
        if (isPadding[at % type.size] != 0 &&
            std::memcmp(&bytes[at], &pattern_[at % pattern_.size()], size) == 0)
            std::ranges::fill(bytes.subspan(at, size), std::byte{0});
    return std::move(copy).finish();
}

/// Of a float, either part and either sign will do.
bool Poison::isAt(const Array& array, std::size_t index) const
{
    const std::size_t size = itemSize(dtype_);
    const std::size_t part = std::min(size, pattern_.size());
    const std::byte lastBits{static_cast<std::uint8_t>(isInteger(dtype_) ? 0xff : 0x7f)};
    for (std::size_t at = index * size; at < (index + 1) * size; at += part) {
        const std::byte* found = &array.bytes()[at];
        const std::byte* poison = &pattern_[at % pattern_.size()];
        if ((found[part - 1] & lastBits) == poison[part - 1] &&
            std::memcmp(found, poison, part - 1) == 0)
            return true;
    }
    return false;
}

std::optional<Array> Poison::find(const Array& array) const
{
    Mask mask(array.shape());
    if (!isInteger(dtype_)) {
        for (std::size_t i = 0; i < array.size(); ++i)
            if (isAt(array, i))
                mask.set(i);
    } else if (itemSize(dtype_) == 1) {
        findIntegers<std::uint8_t>(array, pattern_, mask);
    } else if (itemSize(dtype_) == 2) {
        findIntegers<std::uint16_t>(array, pattern_, mask);
    } else {
        findIntegers<std::uint32_t>(array, pattern_, mask);
    }
    return std::move(mask).finish();
}

std::optional<Array> Poison::confirm(const Array& array, const Array& again) const
{
    Mask mask(array.shape());
    const std::size_t size = itemSize(dtype_);
    for (std::size_t i = 0; i < array.size(); ++i) {
        const bool fromPoison =
            isInteger(dtype_) ? isAt(array, i) && std::memcmp(&array.bytes()[i * size],
                                                              &again.bytes()[i * size], size) != 0
                              : isNan(array, i) && !isNan(again, i);
        if (fromPoison)
            mask.set(i);
    }
    return std::move(mask).finish();
}

} // namespace kernelpad
