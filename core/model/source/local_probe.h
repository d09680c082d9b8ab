#pragma once

#include <kernelpad/model/source/signature.h>

#include <map>

namespace kernelpad {

/// A program that makes the compiler measure the `local` variables of kernels, for a driver that
/// doesn't report them. Like any probe it is built but never launched.
///
/// Each declaration adds a kernel whose required work-group size is the declared bytes. That kernel
/// has no required size if an `#if` leaves the declaration out. One that a macro makes is missed.
struct LocalProbe {
    std::string text;
    std::map<std::string, std::string> owners; ///< the user's kernel for each added kernel
};

LocalProbe localProbeFor(std::string_view text, const std::vector<KernelSignature>& kernels);

} // namespace kernelpad
