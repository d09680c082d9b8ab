#include <kernelpad/compute/introspection.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/source/local_probe.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/model/source/type_probe.h>

#include <algorithm>

namespace kernelpad::detail {
namespace {

constexpr std::string_view fillerArgument = "kernelpad_filler";

AddressSpace spaceOf(cl_kernel_arg_address_qualifier qualifier)
{
    switch (qualifier) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return AddressSpace::Global;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return AddressSpace::Constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return AddressSpace::Local;
    default:
        return AddressSpace::Private;
    }
}

KernelArgument readArgument(cl_kernel kernel, cl_uint index)
{
    const auto ask = [&]<typename T>(T, cl_kernel_arg_info name) {
        return queryValue<T>(clGetKernelArgInfo, kernel, index, name);
    };
    KernelArgument argument{
        .name = queryText(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME),
        .typeName = withoutQualifiers(
            queryText(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME)),
        .space = spaceOf(ask(cl_uint{}, CL_KERNEL_ARG_ADDRESS_QUALIFIER))};

    const cl_uint access = ask(cl_uint{}, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    if (access != CL_KERNEL_ARG_ACCESS_NONE && !argument.typeName.ends_with('*')) {
        argument.kind = KernelArgument::Kind::Image;
        argument.space = AddressSpace::Global;
        argument.readable = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        argument.writable = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (argument.space != AddressSpace::Private) {
        const cl_bitfield qualifiers = ask(cl_bitfield{}, CL_KERNEL_ARG_TYPE_QUALIFIER);
        argument.kind = KernelArgument::Kind::Pointer;
        argument.writable = argument.space != AddressSpace::Constant &&
                            (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
    }
    return argument;
}

KernelSignature readKernel(cl_kernel kernel, const Device& device)
{
    const auto ask = [&]<typename T>(T, cl_kernel_work_group_info name) {
        return queryOrZero<T>(clGetKernelWorkGroupInfo, kernel, device.handle(), name);
    };
    KernelSignature signature{.name = queryText(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                              .maxWorkGroupSize = ask(std::size_t{}, CL_KERNEL_WORK_GROUP_SIZE),
                              .preferredMultiple =
                                  ask(std::size_t{}, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
                              .localMemory = ask(cl_ulong{}, CL_KERNEL_LOCAL_MEM_SIZE),
                              .privateMemory = ask(cl_ulong{}, CL_KERNEL_PRIVATE_MEM_SIZE)};
    const auto required = ask(std::array<std::size_t, 3>{}, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (required[0] != 0)
        signature.requiredLocalSize.assign(required.begin(), required.end());

    const auto count = queryValue<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    for (cl_uint index = 0; index < count; ++index)
        if (KernelArgument argument = readArgument(kernel, index); argument.name != fillerArgument)
            signature.args.push_back(std::move(argument));
    return signature;
}

std::vector<Handle<cl_kernel>> createKernels(cl_program program)
{
    constexpr std::string_view action = "Listing the program's kernels";
    cl_uint count = 0;
    const cl_int status = clCreateKernelsInProgram(program, 0, nullptr, &count);
    // The program has been built, so this is how rusticl says that it has no kernels.
    if (status == CL_INVALID_PROGRAM_EXECUTABLE)
        return {};
    checkStatus(status, action);
    std::vector<cl_kernel> raw(count);
    if (count > 0)
        checkStatus(clCreateKernelsInProgram(program, count, raw.data(), nullptr), action);
    std::vector<Handle<cl_kernel>> kernels(count);
    std::ranges::transform(raw, kernels.begin(), Handle<cl_kernel>::adopt);
    return kernels;
}

/// Orders by where `void NAME` stands; a kernel that a macro makes, by its name's first mention.
void sortBySource(std::vector<KernelSignature>& kernels, std::string_view text)
{
    struct Place {
        std::size_t offset = std::string_view::npos;
        bool declared = false;
    };
    std::map<std::string, Place, std::less<>> places;
    for (const KernelSignature& kernel : kernels)
        places[kernel.name] = {};

    std::string_view previous;
    for (SourceScanner line(text); line.next();) {
        for (const std::string_view token : line.tokens()) {
            const bool declares = previous == "void" || previous == ")";
            const auto found = places.find(token);
            if (found != places.end() && !found->second.declared &&
                (declares || found->second.offset == std::string_view::npos))
                found->second = {line.offsetOf(token), declares};
            previous = token;
        }
    }
    std::ranges::stable_sort(
        kernels, {}, [&](const KernelSignature& kernel) { return places[kernel.name].offset; });
}

/// Nothing if the text doesn't build.
std::optional<std::vector<Handle<cl_kernel>>> buildProbe(const Context& context,
                                                         cl_device_id device,
                                                         const std::string& text,
                                                         std::string options)
{
    // NVIDIA can't describe a kernel without arguments.
    const Handle<cl_program> program = createProgram(context, withFillerArguments(text));
    options += " -w -cl-kernel-arg-info";
    if (clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
        return std::nullopt;
    return createKernels(program.get());
}

std::optional<std::map<std::string, std::string>> compileProbe(const Context& context,
                                                               cl_device_id device,
                                                               const std::string& text,
                                                               const std::string& options)
{
    const auto kernels = buildProbe(context, device, text, options);
    if (!kernels)
        return std::nullopt;
    std::map<std::string, std::string> types;
    for (const Handle<cl_kernel>& kernel : *kernels)
        if (queryValue<cl_uint>(clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS) > 0)
            types[queryText(clGetKernelInfo, kernel.get(), CL_KERNEL_FUNCTION_NAME)] =
                queryText(clGetKernelArgInfo, kernel.get(), 0, CL_KERNEL_ARG_TYPE_NAME);
    return types;
}

/// PoCL 6 says that no kernel uses local memory, yet aborts the process if one uses too much.
bool hidesLocalMemory(const DeviceInfo& device)
{
    return device.platform == poclPlatform && device.driverVersion.starts_with("6.");
}

void probeLocalMemory(std::vector<KernelSignature>& kernels, const Context& context,
                      const Device& device, const AssembledSource& program)
{
    const LocalProbe probe = localProbeFor(program.text, kernels);
    if (probe.owners.empty())
        return;
    const auto built = buildProbe(context, device.handle(), probe.text, program.options);
    if (!built)
        return;
    std::map<std::string, std::size_t> declared;
    for (const Handle<cl_kernel>& handle : *built) {
        const KernelSignature added = readKernel(handle.get(), device);
        if (probe.owners.contains(added.name) && !added.requiredLocalSize.empty())
            declared[probe.owners.at(added.name)] += added.requiredLocalSize[0];
    }
    for (KernelSignature& kernel : kernels)
        if (kernel.localMemory == 0)
            kernel.localMemory = declared[kernel.name];
}

} // namespace

Handle<cl_program> createProgram(const Context& context, const std::string& text)
{
    const char* characters = text.c_str();
    return createHandle("Handing the source to the driver", clCreateProgramWithSource,
                        context.handle(), 1, &characters, nullptr);
}

std::string withFillerArguments(std::string_view text)
{
    std::string filled;
    std::size_t copied = 0;
    bool inHeading = false;
    std::size_t listStart = 0; // just past an opening bracket that only `void` has followed
    for (SourceScanner line(text); line.next();) {
        for (const std::string_view token : line.tokens()) {
            if (token == ")" && inHeading && listStart != 0) {
                filled.append(text.substr(copied, listStart - copied))
                    .append("int ")
                    .append(fillerArgument);
                copied = line.offsetOf(token);
            }
            if (token != "void")
                listStart = token == "(" ? line.offsetOf(token) + 1 : 0;
            inHeading = token == "kernel" || token == "__kernel" ||
                        (inHeading && token != "{" && token != ";");
        }
    }
    return filled.append(text.substr(copied));
}

std::vector<KernelSignature> readSignatures(cl_program program, const Context& context,
                                            const Device& device, const AssembledSource& source)
{
    std::vector<KernelSignature> kernels;
    for (const Handle<cl_kernel>& kernel : createKernels(program))
        kernels.push_back(readKernel(kernel.get(), device));

    const auto restoreName = [&](std::string& name) {
        if (name.starts_with(renamedKernelPrefix) && source.text.find(name) == std::string::npos)
            name.erase(0, renamedKernelPrefix.size());
    };
    for (KernelSignature& kernel : kernels) {
        restoreName(kernel.name);
        for (KernelArgument& argument : kernel.args)
            restoreName(argument.name);
    }
    sortBySource(kernels, source.text);
    if (hidesLocalMemory(device.info()))
        probeLocalMemory(kernels, context, device, source);
    resolveTypes(kernels, source.text, [&](const std::string& text) {
        return compileProbe(context, device.handle(), text, source.options);
    });
    return kernels;
}

} // namespace kernelpad::detail
