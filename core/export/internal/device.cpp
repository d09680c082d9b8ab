// The calls before the first launch: the device, its memory and the program.

#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/model/source_options.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/bind_argument.h>
#include <kernelpad/notebook/operations.h>

namespace kernelpad::host {
namespace {

std::string channelType(DType dtype, bool normalized)
{
    if (!isInteger(dtype))
        return dtype == DType::Float16 ? "CL_HALF_FLOAT" : "CL_FLOAT";
    const bool isSigned = dtypeName(dtype).starts_with('i');
    return fmt::format("CL_{}_INT{}",
                       normalized ? (isSigned ? "SNORM" : "UNORM")
                                  : (isSigned ? "SIGNED" : "UNSIGNED"),
                       8 * itemSize(dtype));
}

} // namespace

void Writer::writeSetUp()
{
    Cursor cursor =
        open(Stage::Platform, "Platforms", "Each OpenCL driver on the computer is a platform.");
    add(cursor, "platforms = cl.get_platforms()", "std::vector<cl::Platform> platforms;");
    add(cursor, "", "cl::Platform::get(&platforms);");

    cursor =
        open(Stage::Device, "Device",
             "A platform offers devices. A GPU is taken before a CPU, unless another is named.");
    add(cursor,
        form_.jupyter ? R"(wanted = {}  # or "gpu", "cpu", "1:0" or part of a name)"
                      : "wanted = sys.argv[-1] if len(sys.argv) > 1 else {}",
        "const std::string wanted = argc > 1 ? argv[argc - 1] : {};",
        quote(form_.device, form_.language));
    add(cursor, "device = choose_device(platforms, wanted)",
        "const cl::Device device = choose_device(platforms, wanted);");
    add(cursor, R"(print("Device:", device.name))",
        R"(std::cout << "Device: " << device.getInfo<CL_DEVICE_NAME>() << std::endl;)");

    add(open(Stage::Context, "Context",
             "It owns the buffers and programs that are made for the device."),
        "context = cl.Context([device])", "const cl::Context context(device);");
    add(open(Stage::Queue, "Queue",
             "Copies and launches wait here, and the device carries them out in order."),
        "queue = cl.CommandQueue(context)", "const cl::CommandQueue queue(context, device);");
}

Writer::Holder Writer::holderFor(const Step& step, const KernelArgument& argument)
{
    if (argument.kind != KernelArgument::Kind::Image)
        return {};
    const Setting* given = findSetting(step.args, argument.name);
    const Setting* flag = given ? findSetting(given->items, "normalized") : nullptr;
    const DType dtype = arrays_.at(arrayFor(step, argument)).host.dtype;
    return {argument.imageDimensions, flag && isInteger(dtype) && isTrue(flag->text)};
}

void Writer::planOperation(const StepPath& path)
{
    const Step& step = *findStep(notebook_, path);
    if (std::optional<PlainKernel> plain = plainKernel(
            step, report_.arrays, [this](const std::string& text) { return isTrue(text); })) {
        const PlainKernel& kernel = plainKernels_[path] = std::move(*plain);
        launches_[path] = {names_.fresh(step.op), &kernel.signature, &kernel.step};
        return;
    }
    if (cpp_)
        throw Error(ErrorKind::Input,
                    fmt::format("A stand-alone C++ program can't express the built-in operation "
                                "'{}', which needs a library of its own. Export to Python, where "
                                "NumPy does it, or put a kernel in its place.",
                                step.op));
    for (const OperandInfo& argument : findOperation(step.op)->args) {
        ArrayEntry& array = arrays_.at(arrayFor(step, argument));
        if (array.holders.empty())
            array.holders.emplace_back();
    }
    arrays_.at(resultOf(step)).changes = true;
}

void Writer::planSteps()
{
    std::map<std::string, std::string> kernelObjects;
    std::vector<ArrayEntry*> swapped;
    for (const StepPath& path : allSteps(notebook_)) {
        const Step& step = *findStep(notebook_, path);
        atPlace({Place::Section::Steps, path}, [&] {
            if (step.isLoop()) {
                for (const std::string& name : step.swap)
                    swapped.push_back(&arrays_.at(name));
            } else if (step.isOperation()) {
                planOperation(path);
            } else {
                std::string& object = kernelObjects[step.kernel];
                if (object.empty())
                    object = names_.fresh(step.kernel +
                                          (arrays_.contains(step.kernel) ? "_kernel" : ""));
                launches_[path] = {object, findNamed(report_.build->kernels, step.kernel), &step};
            }
        });
    }
    planHolders(swapped);
}

/// `swapped` has the pairs of arrays that loops exchange.
void Writer::planHolders(const std::vector<ArrayEntry*>& swapped)
{
    for (const auto& entry : launches_) {
        const Launchable& launch = entry.second;
        for (const KernelArgument& argument : launch.signature->args) {
            if (!takesArray(argument))
                continue;
            atPlace({Place::Section::Steps, entry.first}, [&] {
                // An inspection lets this pass in a loop that makes no pass.
                if (!arrays_.contains(arrayFor(*launch.step, argument)))
                    throw Error(ErrorKind::Argument,
                                fmt::format("The argument '{}' needs an array.", argument.name));
                ArrayEntry& array = arrays_.at(arrayFor(*launch.step, argument));
                array.changes |= argument.writable;
                const Holder wanted = holderFor(*launch.step, argument);
                if (std::ranges::none_of(array.holders, [&](const Holder& holder) {
                        return holder.sameForm(wanted);
                    }))
                    array.holders.insert(wanted.dimensions == 0 ? array.holders.begin()
                                                                : array.holders.end(),
                                         wanted);
            });
        }
    }

    // Arrays can change places only between holders of one form, and a buffer suits them all.
    bool alike = true;
    for (std::size_t i = 0; i < swapped.size(); i += 2)
        alike = alike && !swapped[i]->holders.empty() && !swapped[i + 1]->holders.empty() &&
                swapped[i]->holders[0].sameForm(swapped[i + 1]->holders[0]);
    for (ArrayEntry* array : swapped) {
        array->changes = true;
        if (!alike && (array->holders.empty() || array->holders[0].dimensions != 0))
            array->holders.insert(array->holders.begin(), Holder());
    }
}

void Writer::transfer(const Cursor& cursor, const ArrayEntry& array, const Holder& holder,
                      bool toDevice) const
{
    const std::string& host = array.host.name;
    if (holder.dimensions != 0)
        add(cursor, "{}.{}(queue, {})", "{}.{}(queue, {});", holder.name,
            toDevice ? "write" : "read", host);
    else if (elementCount(array.host.shape) > 0)
        add(cursor,
            toDevice ? "cl.enqueue_copy(queue, {0}, {1})" : "cl.enqueue_copy(queue, {1}, {0})",
            "queue.enqueue{2}Buffer({0}, CL_TRUE, 0, {1}.bytes(), {1}.data());", holder.name, host,
            toDevice ? "Write" : "Read");
}

void Writer::declare(const Cursor& cursor, const ArrayEntry& array, Holder& holder)
{
    const HostArray& host = array.host;
    holder.name = names_.fresh(host.name + (holder.dimensions == 0 ? "_buf" : "_picture"));
    if (holder.dimensions == 0)
        add(cursor, "{0} = cl.Buffer(context, cl.mem_flags.{1}, {2})",
            "cl::Buffer {0}(context, CL_MEM_{1}, {2});", holder.name,
            array.changes ? "READ_WRITE" : "READ_ONLY",
            elementCount(host.shape) == 0 ? "1" : host.name + (cpp_ ? ".bytes()" : ".nbytes"));
    else
        add(cursor, "{0} = Picture(context, {1}, dimensions={2}, normalized={3})",
            "Picture<{4}, {2}> {0}(context, {1}, {5});", holder.name, host.name, holder.dimensions,
            holder.normalized ? "True" : "False", typeName(host.dtype),
            channelType(host.dtype, holder.normalized));
}

void Writer::writeBuffers()
{
    Cursor buffers =
        open(Stage::Buffers, "Buffers", "Each array that a kernel uses gets memory on the device.");
    Cursor upload =
        open(Stage::Upload, "Upload", "The inputs are copied from the host to the device.");
    unsigned marked = 0;
    for (const ArrayResult& result : report_.arrays) {
        ArrayEntry& array = arrays_.at(result.name);
        const HostArray& host = array.host;
        buffers.cell = upload.cell = array.cell;
        for (Holder& holder : array.holders)
            declare(buffers, array, holder);
        if (array.holders.empty() || elementCount(host.shape) == 0)
            continue;
        if (!array.definition.isOutput() || array.holders[0].dimensions != 0) {
            transfer(upload, array, array.holders[0], true);
            continue;
        }
        add(upload, R"(cl.enqueue_fill_buffer(queue, {0}, b"\x{2}", 0, {1}.nbytes))",
            "queue.enqueueFillBuffer({0}, cl_uchar(0x{2}), 0, {1}.bytes());", array.holders[0].name,
            host.name, fmt::format("{:02X}", isInteger(host.dtype) ? 0xAD - marked % 64 : 0xFF));
        ++marked;
    }
    if (marked > 0)
        upload.section->sentence +=
            " An output is filled with nonsense, to show any element that no work-item writes.";
}

std::vector<std::string> Writer::buildOptions(Cursor& cursor)
{
    std::vector<std::string> options;
    for (Definition define : notebook_.program.defines) {
        std::erase(define.name, ' ');
        Code value = atPlace(cursor.cell, [&] { return print(cursor, define.value); });
        const bool huge = value.isInteger() && value.range.low > 0x1p63L - 1;
        value =
            value.isInteger() || value.whole ? operators_.toIndex(value) : operators_.toReal(value);
        if (huge && cpp_)
            value.text = "std::uint64_t(" + value.text + ')';
        options.push_back(fmt::format("define({}, {}){}", quote(define.name, form_.language),
                                      value.text, huge ? R"( + "UL")" : ""));
    }
    if (const std::string rest = readOptions({.options = notebook_.program.options}).forDriver;
        !rest.empty())
        options.push_back(quote(cpp_ && !options.empty() ? ' ' + rest : rest, form_.language));
    return options;
}

void Writer::writeBuild()
{
    Cursor cursor =
        open(Stage::Build, "Build",
             "The driver compiles the OpenCL C for this device, while the program runs.",
             {Place::Section::Program});
    if (launches_.size() > plainKernels_.size()) {
        const std::vector<std::string> options = buildOptions(cursor);
        if (!options.empty())
            add(cursor, "options = [{}]", "const std::string options = {};",
                join(options, cpp_ ? " + " : ", "));
        if (form_.jupyter)
            add(cursor, "SOURCE = {}", "", quoteLines(form_.source));
        else
            files_.push_back({"kernels.cl", form_.source});
        add(cursor, "program = cl.Program(context, {})",
            R"(cl::Program program(context, read_file("kernels.cl"));)",
            form_.jupyter ? "SOURCE" : R"((HERE / "kernels.cl").read_text("utf-8"))");
        add(cursor, "program.build({0})", "program.build({0}{1});",
            options.empty() ? "" : "options", options.empty() ? "" : ".c_str()");
    }

    std::set<std::string> made;
    for (const auto& [path, launch] : launches_) {
        if (const auto plain = plainKernels_.find(path); plain != plainKernels_.end())
            writeOperationBuild(cursor, path, plain->second);
        else if (made.insert(launch.object).second)
            add(cursor, "{} = cl.Kernel(program, {})", "cl::Kernel {}(program, {});", launch.object,
                quote(launch.signature->name, form_.language));
    }
}

/// Each is a program of its own, out of the way of the notebook's macros.
void Writer::writeOperationBuild(Cursor& cursor, const StepPath& path, const PlainKernel& kernel)
{
    const Cursor own{.section = cursor.section, .cell = {Place::Section::Steps, path}};
    const std::string& object = launches_.at(path).object;
    const std::string source = names_.fresh(object + "_source");
    if (form_.jupyter)
        add(own, "{} = {}", "", source, quoteLines(kernel.source));
    else
        add(own, R"({} = (HERE / "{}").read_text("utf-8"))",
            R"(const std::string {} = read_file("{}");)", source,
            addFile(object, ".cl", {.text = kernel.source}));
    add(own, R"({} = cl.Kernel(cl.Program(context, {}).build(), "{}"))",
        R"(cl::Kernel {}(cl::Program(context, {}, /* build */ true), "{}");)", object, source,
        kernel.signature.name);
}

} // namespace kernelpad::host
