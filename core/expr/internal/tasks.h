#pragma once

#include <cstddef>
#include <functional>

namespace kernelpad::expr {

/// A number of items cut into tasks for threads. The cuts don't depend on the machine, so neither
/// do sums or errors.
class Tasks {
public:
    using Work = std::function<void(std::size_t task, std::size_t first, std::size_t count)>;

    /// `heavy` says that each item may be a long loop.
    Tasks(std::size_t items, bool heavy);

    std::size_t count() const;
    /// Rethrows the error of the first task that has one.
    void run(const Work& work) const;

private:
    std::size_t items_;
    std::size_t length_;
};

} // namespace kernelpad::expr
