#pragma once

#include <kernelpad/ops/kernel_style.h>
#include <kernelpad/ops/operation_template.h>

namespace kernelpad {

/// What the templates of the built-in operations have in common: a program for one type of element,
/// in one style. On a driver that it hasn't met, a template first runs on test data, and throws a
/// Device error if the results are wrong.
template <typename Type>
class BuiltInTemplate {
public:
    const Type& type() const { return type_; }
    /// Gpu or Cpu.
    KernelStyle style() const { return style_; }
    const OperationTemplate& compiled() const { return compiled_; }

protected:
    /// `compile` takes the type and the resolved style, and returns the OperationTemplate.
    template <typename Compile>
    BuiltInTemplate(const Context& context, Type type, KernelStyle style, Compile compile)
        : type_(std::move(type)), style_(resolveStyle(style, context)),
          compiled_(compile(type_, style_))
    {
    }

private:
    Type type_;
    KernelStyle style_;
    OperationTemplate compiled_;
};

} // namespace kernelpad
