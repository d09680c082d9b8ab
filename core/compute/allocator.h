#pragma once

#include <kernelpad/compute/buffer.h>

#include <functional>

namespace kernelpad {

/// Where arrays and operations get their memory. A Context converts to its ordinary allocator.
class Allocator {
public:
    using Function = std::function<Buffer(const Context& context, std::size_t size)>;

    Allocator(Context context); // NOLINT(google-explicit-constructor)
    /// A scheme of your own, such as a pool. `function` returns at least `size` bytes.
    Allocator(Context context, Function function);
    /// Shared virtual memory. Throws a Device error at once if a device of the context has none.
    static Allocator svm(const Context& context);

    const Context& context() const { return context_; }
    Buffer allocate(std::size_t size) const;

private:
    Context context_;
    Function function_;
};

} // namespace kernelpad
