#pragma once

#include <kernelpad/expr/internal/column.h>

#include <mutex>

namespace kernelpad::expr {

/// Notes whether an evaluation reads an element that no step wrote. Any thread may call it.
class UnwrittenReads {
public:
    /// `unwritten` is the array's mask, as Scope::unwritten gives it.
    void inspect(const std::string& array, const Array& unwritten, const Integers& indices);
    /// The lowest such element, as "ref[3, 4]". Empty if there was none.
    std::string first() const;

private:
    mutable std::mutex mutex_;
    std::optional<std::pair<std::size_t, std::string>> first_; ///< its index and its array
    Shape shape_;
};

} // namespace kernelpad::expr
