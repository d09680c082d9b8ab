#pragma once

#include <kernelpad/model/source/signature.h>

#include <functional>
#include <map>

namespace kernelpad {

/// Builds `text`, and gives the type of the first argument of each of its kernels, by the kernel's
/// name and as the driver spells it; or nothing if the text doesn't build.
///
/// The text holds the user's program, so it must never be launched: any kernel can be made to run
/// the code beside it, with a macro or a constructor.
using ProbeCompiler =
    std::function<std::optional<std::map<std::string, std::string>>(const std::string& text)>;

/// Stands between the user's program and a probe.
inline constexpr std::string_view probeStart = "\n// Kernelpad's probe\n";

/// Completes arguments whose `typeName` is known: their layouts, and which are images or samplers.
///
/// Built-in types need no probe. All others share one, in which the device's compiler measures the
/// types and fields that the program's `text` declares. Only if that fails is each tried alone; one
/// that can't be described stays Opaque, with its size if it has one.
void resolveTypes(std::vector<KernelSignature>& kernels, std::string_view text,
                  const ProbeCompiler& compile);

/// "__global const struct point *" gives "struct point*".
std::string withoutQualifiers(std::string_view typeName);

} // namespace kernelpad
