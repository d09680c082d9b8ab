#pragma once

// For programs that also use OpenCL-CLHPP. Its objects and Kernelpad's convert both ways, and its
// buffers, images, samplers and cl::Local can be arguments of a Kernel. No part of the library is
// compiled with CLHPP, so it takes whatever CL_HPP_ macros the program defines.

#include <CL/opencl.hpp>
// After CLHPP, which chooses the version of the C API.
#include <kernelpad/compute/compute.h>

#include <concepts>

namespace kernelpad {

// Each result shares the OpenCL object with the argument, and has a reference of its own to it.

// clang-format off
inline cl::Device toCl(const Device& device) { return cl::Device(device.handle(), true); }
inline cl::Context toCl(const Context& context) { return cl::Context(context.handle(), true); }
inline cl::CommandQueue toCl(const Queue& queue) { return cl::CommandQueue(queue.handle(), true); }
inline cl::Event toCl(const Event& event) { return cl::Event(event.handle(), true); }
inline cl::Buffer toCl(const Buffer& buffer) { return cl::Buffer(buffer.handle(), true); }
inline cl::Buffer toCl(const DeviceArray& array) { return toCl(array.buffer()); }
inline cl::Sampler toCl(const Sampler& sampler) { return cl::Sampler(sampler.handle(), true); }
inline cl::Program toCl(const Program& program) { return cl::Program(program.handle(), true); }
inline cl::Kernel toCl(const Kernel& kernel) { return cl::Kernel(kernel.handle(), true); }
/// Name the kind: `toCl<cl::Image2D>(image)`.
template <std::derived_from<cl::Image> Kind>
Kind toCl(const Image& image) { return Kind(image.handle(), true); }

inline Device fromCl(const cl::Device& device) { return Device(device()); }
inline Context fromCl(const cl::Context& context) { return Context(context()); }
inline Queue fromCl(const cl::CommandQueue& queue) { return Queue(queue()); }
inline Event fromCl(const cl::Event& event) { return Event(event()); }
inline Buffer fromCl(const cl::Buffer& buffer) { return Buffer(buffer()); }
inline Image fromCl(const cl::Image& image) { return Image(image()); }
inline Sampler fromCl(const cl::Sampler& sampler) { return Sampler(sampler()); }
/// Builds the program's source again, to learn its kernels' signatures.
inline Program fromCl(const cl::Program& program) { return Program::rebuild(program()); }
// clang-format on

template <std::derived_from<cl::Memory> T>
struct ForeignArgument<T> {
    static Handle<cl_mem> convert(const T& memory) { return Handle<cl_mem>::share(memory()); }
};

template <>
struct ForeignArgument<cl::Sampler> {
    static auto convert(const cl::Sampler& sampler) { return Handle<cl_sampler>::share(sampler()); }
};

template <>
struct ForeignArgument<cl::LocalSpaceArg> {
    static LocalMemory convert(const cl::LocalSpaceArg& local) { return {local.size_}; }
};

} // namespace kernelpad
