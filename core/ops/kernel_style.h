#pragma once

#include <kernelpad/compute/context.h>
#include <kernelpad/model/source/source.h>

#include <cstdint>

namespace kernelpad {

/// Which of a built-in operation's two sets of kernels runs. Either is correct on any device.
enum class KernelStyle {
    Automatic, ///< Cpu if the first device is a CPU under any driver but rusticl, or else Gpu
    Gpu,       ///< many small work-items that share local memory
    Cpu,       ///< few work-items with long runs of wide vectors, and no barriers
};

/// Gpu or Cpu.
KernelStyle resolveStyle(KernelStyle style, const Context& context);
/// "gpu", "cpu" or "automatic"
std::string styleName(KernelStyle style);

/// A program of the built-in file with this name, such as "fill_gpu.cl". Throws an Argument error
/// if there is none.
ProgramSource builtInSource(std::string_view file, std::vector<Define> defines = {});
/// Of "OPERATION_gpu.cl" or "OPERATION_cpu.cl".
ProgramSource builtInSource(std::string_view operation, KernelStyle style,
                            std::vector<Define> defines = {});

/// The largest power of two up to `wanted` that every device of the context allows as the size of
/// a one-dimensional work-group.
std::int64_t fittingGroupSize(const Context& context, std::int64_t wanted);

} // namespace kernelpad
