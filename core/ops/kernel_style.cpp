#include <kernelpad/model/basics/built_in_files.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/kernel_style.h>

#include <fmt/core.h>

#include <bit>

namespace kernelpad {

KernelStyle resolveStyle(KernelStyle style, const Context& context)
{
    if (style != KernelStyle::Automatic)
        return style;
    // rusticl runs a CPU as it would a GPU: work-items are the lanes of its vectors. It takes
    // minutes to compile wide vectors, and in Mesa 22 ends a work-item's loops after 65,535 rounds.
    const DeviceInfo& device = context.device().info();
    return device.type == DeviceType::Cpu && device.platform != "rusticl" ? KernelStyle::Cpu
                                                                          : KernelStyle::Gpu;
}

std::string styleName(KernelStyle style)
{
    return style == KernelStyle::Gpu ? "gpu" : style == KernelStyle::Cpu ? "cpu" : "automatic";
}

ProgramSource builtInSource(std::string_view file, std::vector<Define> defines)
{
    const BuiltInFile* found = findBuiltInFile(file);
    if (!found)
        throw argumentError("There is no built-in file '{}'. builtInFiles() lists them.", file);
    ProgramSource source{.defines = std::move(defines)};
    source.addText(std::string(found->text), std::string(file));
    return source;
}

ProgramSource builtInSource(std::string_view operation, KernelStyle style,
                            std::vector<Define> defines)
{
    return builtInSource(fmt::format("{}_{}.cl", operation, styleName(style)), std::move(defines));
}

std::int64_t fittingGroupSize(const Context& context, std::int64_t wanted)
{
    auto size = static_cast<std::uint64_t>(wanted);
    for (const Device& device : context.devices()) {
        const DeviceInfo& info = device.info();
        if (info.maxWorkGroupSize != 0)
            size = std::min(size, info.maxWorkGroupSize);
        if (!info.maxWorkItemSizes.empty() && info.maxWorkItemSizes.front() != 0)
            size = std::min(size, info.maxWorkItemSizes.front());
    }
    return static_cast<std::int64_t>(std::bit_floor(size));
}

} // namespace kernelpad
