#pragma once

#include <kernelpad/model/signature.h>

#include <functional>

namespace kernelpad {

inline constexpr const char* probeKernelName = "kernelpad_probe";

/// Builds `text`, runs one work-item of its probe kernel on a buffer of `count` zeros and returns
/// that buffer; or nothing if the text doesn't build.
using ProbeRunner = std::function<std::optional<std::vector<std::uint32_t>>(const std::string& text,
                                                                            std::size_t count)>;

/// Completes arguments whose `typeName` is known: their layouts, and which are images or samplers.
///
/// Built-in types need no probe. All others share one, in which the device's compiler measures the
/// types and fields that the program's `text` declares. Only if that fails is each tried alone; one
/// that can't be described stays Opaque, with its size if it has one.
void resolveTypes(std::vector<KernelSignature>& kernels, std::string_view text,
                  const ProbeRunner& run);

/// "__global const struct point *" gives "struct point*".
std::string withoutQualifiers(std::string_view typeName);

} // namespace kernelpad
