#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/unwritten_reads.h>

namespace kernelpad::expr {

void UnwrittenReads::inspect(const std::string& array, const Array& unwritten,
                             const Integers& indices)
{
    const std::span<const Bool8> flags = unwritten.values<Bool8>();
    std::size_t lowest = flags.size();
    for (const std::int64_t index : indices)
        if (flags[static_cast<std::size_t>(index)])
            lowest = std::min(lowest, static_cast<std::size_t>(index));
    if (lowest == flags.size())
        return;
    const std::scoped_lock lock(mutex_);
    if (std::pair element(lowest, array); !first_ || element < *first_) {
        first_ = std::move(element);
        shape_ = unwritten.shape();
    }
}

std::string UnwrittenReads::first() const
{
    const std::scoped_lock lock(mutex_);
    return first_ ? first_->second + formatPosition(first_->first, shape_) : "";
}

} // namespace kernelpad::expr
