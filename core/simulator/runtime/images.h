#pragma once

#include <kernelpad/simulator/runtime/memory.h>

#include <CL/cl.h>

namespace kernelpad::simulator {

/// How an image lies in its memory: pixel after pixel, with nothing between the rows.
struct ImageLayout {
    cl_image_format format{};
    std::size_t pixelBytes = 0;
    /// Width, height and depth. The layers of an array come after its last dimension.
    std::array<std::size_t, 3> sizes{1, 1, 1};
    std::size_t dimensions = 1;
    bool isArray = false;
};

/// The bits of a sampler in a kernel: OpenCL C's CLK_ constants.
namespace sampling {
inline constexpr std::uint64_t normalized = 1;
inline constexpr std::uint64_t addressMask = 14;
inline constexpr std::uint64_t clampToEdge = 2;
inline constexpr std::uint64_t clamp = 4;
inline constexpr std::uint64_t repeat = 6;
inline constexpr std::uint64_t mirroredRepeat = 8;
inline constexpr std::uint64_t nearest = 0x10;
inline constexpr std::uint64_t linear = 0x20;
} // namespace sampling

std::vector<cl_image_format> imageFormats();
/// 0 for a format that `imageFormats` doesn't list.
std::size_t pixelBytesOf(const cl_image_format& format);

/// Carries out a ReadImage, a WriteImage or an AskImage.
void useImage(const Call& call, Memory& memory);

} // namespace kernelpad::simulator
