#pragma once

#include <kernelpad/expr/value.h>
#include <kernelpad/model/arrays/array.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kernelpad::expr {

/// What the names in an expression mean. It is called only on the thread that started the
/// evaluation, and may evaluate other expressions in turn. What it throws passes through unchanged.
class Scope {
public:
    virtual ~Scope() = default;

    /// A parameter, a counter or a dotted name such as "device.compute_units". Asked first.
    virtual std::optional<Value> number(const std::string& name) const = 0;
    /// The shape of the array of this name, if there is one.
    virtual std::optional<Shape> shape(const std::string& name) const = 0;
    /// The elements of an array that has a shape. Asked once in an evaluation, and only if elements
    /// are read: not for `a.size`, nor in a branch that a parameter rules out.
    virtual Array array(const std::string& name, bool before) const = 0;
    /// A bool array that is true where no step has written the array. Nothing if it has no such
    /// element. Only checks ask.
    virtual std::optional<Array> unwritten(const std::string& /*name*/) const { return {}; }
    /// Every name, for suggesting one in place of a slip.
    virtual std::vector<std::string> names() const = 0;
};

/// A scope of fixed values.
class MapScope : public Scope {
public:
    std::map<std::string, Value> numbers;
    std::map<std::string, Array> arrays;
    /// An array that isn't here was the same before as it is now.
    std::map<std::string, Array> arraysBefore;
    std::map<std::string, Array> unwrittenElements;

    std::optional<Value> number(const std::string& name) const override;
    std::optional<Shape> shape(const std::string& name) const override;
    Array array(const std::string& name, bool before) const override;
    std::optional<Array> unwritten(const std::string& name) const override;
    std::vector<std::string> names() const override;
};

} // namespace kernelpad::expr
