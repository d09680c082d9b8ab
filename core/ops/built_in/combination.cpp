#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/built_in/combination.h>
#include <kernelpad/ops/kernel_style.h>

namespace kernelpad::detail {

ProgramSource sourceWithArithmetic(std::string_view operation, const Context& context,
                                   const ElementType& type)
{
    ProgramSource source;
    if (type.scalar() != DType::Float16 && type.scalar() != DType::Float64)
        return source;
    for (const Device& device : context.devices())
        if (!(type.scalar() == DType::Float16 ? device.info().fp16 : device.info().fp64))
            throw deviceError("'{}' can't work on {} elements, because {} has no {} arithmetic. "
                              "Convert them to float32, or use another device.",
                              operation, type.name(), device.name(), dtypeName(*type.scalar()));
    source.addText(
        fmt::format("#pragma OPENCL EXTENSION cl_khr_fp{} : enable", 8 * itemSize(*type.scalar())),
        "extension");
    return source;
}

void requireSameSize(const Program& program, std::string_view kernel, const ElementType& type)
{
    const std::size_t size = program.signature(kernel).args.front().type.size;
    if (size != 0 && size != type.size())
        throw argumentError("The type {} has {} bytes in the kernel, and {} in the arrays. Give "
                            "its definition the same fields and alignment on both sides.",
                            type.name(), size, type.size());
}

ElementType Combination::resultType() const
{
    if (!widerType || widerType == sourceType.dtype())
        return sourceType;
    if (!sourceType.dtype() || !isInteger(*sourceType.dtype()) || !isInteger(*widerType) ||
        itemSize(*widerType) <= sourceType.size())
        throw argumentError("'{}' can't combine {} elements as {}. The result's type is theirs or, "
                            "for integers, a wider integer.",
                            operation, sourceType.name(), dtypeName(*widerType));
    return *widerType;
}

FoundIdentity Combination::findsIdentity() const
{
    if (!identity.empty())
        return {{}, identity};
    const ElementType type = resultType();
    if (type.scalar())
        return findIdentity(combine, operation + "_combine", type.dtype().value_or(*type.scalar()),
                            !type.dtype());
    if (combine == "a + b")
        return {{}, "0"};
    throw argumentError("'{}' needs an identity for a type of your own.", operation);
}

ProgramSource Combination::source(const Context& context, std::string_view file) const
{
    ProgramSource source = sourceWithArithmetic(operation, context, sourceType);
    if (sourceType.scalar())
        if (const std::string fault = faultOfIdentity(identity, *sourceType.scalar());
            !fault.empty())
            throw argumentError("The identity of '{}' doesn't fit: {}", operation, fault);
    const FoundIdentity found = findsIdentity();
    source.addText(extraCode, "extra_code")
        .addText(fmt::format("#define Element {}\n#define SourceElement {}",
                             resultType().openClName(), sourceType.openClName()),
                 "type")
        .addText(fmt::format("Element {}_combine(Element a, Element b) {{ return (", operation),
                 "before combine")
        .addText(combine, "combine")
        .addText("); }", "end of combine")
        .addText(fmt::format("{}Element {}_identity(void) {{ return (", found.helpers, operation),
                 "before identity")
        .addText(found.expression, "identity")
        .addText("); }", "end of identity");
    if (!found.fits.empty())
        source.addText(fmt::format("__kernel void {}_has_identity(__global int *fits) {{ *fits = "
                                   "{}; }}",
                                   operation, found.fits),
                       "identity test");
    source.parts.push_back(builtInSource(file).parts.front());
    return source;
}

void requireIdentity(const OperationTemplate& compiled, const Queue& queue)
{
    const Queue aside(queue.context(), queue.device());
    const DeviceArray fits(queue.context(), DType::Int32, {1});
    compiled.kernel(compiled.name() + "_has_identity").launch(aside, {.global = 1}, fits);
    if (fits.toVector<std::int32_t>(aside).front() == 0)
        throw argumentError("None of the usual identities suits the 'combine' of '{}'. Set "
                            "'identity' to the value that changes nothing when it is combined with "
                            "another.",
                            compiled.name());
}

} // namespace kernelpad::detail
