#include <kernelpad/compute/allocator.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {

Allocator::Allocator(Context context) : context_(std::move(context)) {}

Allocator::Allocator(Context context, Function function)
    : context_(std::move(context)), function_(std::move(function))
{
}

Allocator Allocator::svm(const Context& context)
{
    Allocator allocator(context, Buffer::svm);
    allocator.allocate(0);
    return allocator;
}

Buffer Allocator::allocate(std::size_t size) const
{
    if (!function_)
        return {context_, size};
    Buffer buffer = function_(context_, size);
    buffer.handleFor(context_, "The allocator's buffer");
    if (buffer.size() < size)
        throw argumentError("The allocator was asked for {} bytes and gave {}.", size,
                            buffer.size());
    return buffer;
}

} // namespace kernelpad
