// The calls before the first launch: the device, its memory and the program.

#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/support.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/notebook/operations/operations.h>

namespace kernelpad::host {
namespace {

std::string channelType(DType dtype, bool normalized)
{
    if (!isInteger(dtype))
        return dtype == DType::Float16 ? "CL_HALF_FLOAT" : "CL_FLOAT";
    const bool isSigned = isSignedInteger(dtype);
    return fmt::format("CL_{}_INT{}",
                       normalized ? (isSigned ? "SNORM" : "UNORM")
                                  : (isSigned ? "SIGNED" : "UNSIGNED"),
                       8 * itemSize(dtype));
}

} // namespace

void Writer::writeSetUp()
{
    add(open(Stage::Platform, "Platforms", "Each OpenCL driver on the computer is a platform."),
        "list_platforms");
    const Cursor cursor =
        open(Stage::Device, "Device",
             "A platform offers devices. A GPU is taken before a CPU, unless another is named.");
    add(cursor, form_.jupyter ? "wanted_device_in_jupyter" : "wanted_device",
        quote(form_.device, form_.language));
    add(cursor, "choose_device");
    add(open(Stage::Context, "Context",
             "It owns the buffers and programs that are made for the device."),
        "new_context");
    add(open(Stage::Queue, "Queue",
             "Copies and launches wait here, and the device carries them out in order."),
        "new_queue");
}

Writer::DeviceCopy Writer::copyFor(const KernelArgument& argument, const ArrayArgument& given)
{
    if (argument.kind != KernelArgument::Kind::Image)
        return {};
    return {argument.imageDimensions,
            isInteger(arrays_.at(given.array).host.dtype) && isTrue(given.normalized)};
}

OperationCall Writer::callOf(const Step& step) const
{
    std::vector<const ArrayResult*> operands;
    const OperationInfo& operation = *operationOf(step);
    for (const OperandInfo& operand : operandsOf(notebook_, step))
        if (!operands.emplace_back(findNamed(report_.arrays, arrayFor(step, operand))))
            refuseArgument(fmt::format("The argument '{}' needs an array.", operand.name));
    return {.step = step,
            .src = {operands.front()->dtype, operands.front()->shape},
            .dtype = operands.at(&operation.result() - operation.args.data())->dtype,
            .followsSource = true,
            .hasOptionalResult = operands.size() == operation.args.size()};
}

void Writer::planLaunch(const StepPath& path, const Step& step, Launchable launch)
{
    for (const KernelArgument& argument : launch.signature.args) {
        launch.args.push_back(resolveArgument(argument, settingFor(step, argument)));
        // An inspection lets this pass in a loop that makes no pass.
        if (const auto* given = std::get_if<ArrayArgument>(&launch.args.back());
            given && !given->array.empty() && !arrays_.contains(given->array))
            refuseArgument(fmt::format("The argument '{}' needs an array.", argument.name));
    }
    launch.sizes.local = localSizeOf(launch.sizes, launch.signature);
    launches_[path] = std::move(launch);
}

void Writer::planOperation(const StepPath& path)
{
    const Step& step = *findStep(notebook_, path);
    const OperationInfo& operation = *operationOf(step);
    const OperationCall call = callOf(step);
    if (operation.plainKernel) {
        const PlainKernel plain = operation.plainKernel(call);
        Launchable launch{names_.fresh(operation.name),
                          {.name = plain.name.empty() ? operation.name : plain.name},
                          {.global = plain.global, .local = plain.local}};
        launch.ownSource = plain.prelude + '\n' + resource(operation.name + ".cl");
        for (const StepArgument& argument : argumentsOf(notebook_, step, {}))
            launch.signature.args.push_back({.name = argument.name,
                                             .kind = KernelArgument::Kind::Pointer,
                                             .space = AddressSpace::Global,
                                             .writable = argument.mayWrite});
        Step withNumbers = step;
        for (const auto& [name, expression, dtype] : plain.numbers) {
            const DType part = dtype == DType::Bool ? DType::UInt8 : laneTypeOf(dtype);
            launch.signature.args.push_back({.name = name,
                                             .type = {TypeLayout::Kind::Number, itemSize(dtype),
                                                      part, itemSize(dtype) / itemSize(part)}});
            withNumbers.args.push_back({.key = name, .text = expression});
        }
        return planLaunch(path, withNumbers, std::move(launch));
    }
    if (!dialect_.hasWholeArrays)
        throw inputError(
            "A stand-alone C++ program can't express the built-in operation '{}', which "
            "needs a library of its own. Export to Python, where NumPy does it, or put a "
            "kernel in its place.",
            operation.name);
    planOnHost(step);
}

void Writer::planOnHost(const Step& step)
{
    for (const StepArgument& argument : argumentsOf(notebook_, step, {})) {
        ArrayEntry& array = arrays_.at(argument.array);
        array.copies.resize(std::max<std::size_t>(array.copies.size(), 1));
        array.changes |= argument.mayWrite;
    }
}

void Writer::planSteps()
{
    std::map<std::string, std::string> kernelObjects;
    std::vector<ArrayEntry*> swapped;
    for (const StepPath& path : allSteps(notebook_)) {
        const Step& step = *findStep(notebook_, path);
        atPlace(stepPlace(path), [&] {
            if (const auto* loop = step.as<LoopStep>()) {
                for (const std::string& name : loop->swap)
                    swapped.push_back(&arrays_.at(name));
            } else if (const auto* launch = step.as<KernelStep>()) {
                const std::string& kernel = launch->kernel;
                std::string& object = kernelObjects[kernel];
                if (object.empty())
                    object = names_.fresh(kernel + (arrays_.contains(kernel) ? "_kernel" : ""));
                planLaunch(path, step,
                           {object, *findNamed(report_.build->kernels, kernel), *launch});
            } else if (step.as<PythonStep>()) {
                planOnHost(step);
            } else {
                planOperation(path);
            }
        });
    }
    planCopies(swapped);
}

/// `swapped` has the pairs of arrays that loops exchange.
void Writer::planCopies(const std::vector<ArrayEntry*>& swapped)
{
    for (const auto& entry : launches_) {
        const Launchable& launch = entry.second;
        for (std::size_t i = 0; i < launch.args.size(); ++i) {
            const auto* given = std::get_if<ArrayArgument>(&launch.args[i]);
            if (!given || given->array.empty())
                continue;
            const KernelArgument& argument = launch.signature.args[i];
            ArrayEntry& array = arrays_.at(given->array);
            array.changes |= argument.writable;
            const DeviceCopy wanted =
                atPlace(stepPlace(entry.first), [&] { return copyFor(argument, *given); });
            if (std::ranges::none_of(array.copies, std::bind_front(&DeviceCopy::sameForm, &wanted)))
                array.copies.insert(
                    wanted.dimensions == 0 ? array.copies.begin() : array.copies.end(), wanted);
        }
    }

    // Arrays can change places only between copies of one form, and a buffer suits them all.
    bool alike = true;
    for (std::size_t i = 0; i < swapped.size(); i += 2)
        alike = alike && !swapped[i]->copies.empty() && !swapped[i + 1]->copies.empty() &&
                swapped[i]->copies[0].sameForm(swapped[i + 1]->copies[0]);
    const auto bytesOf = [](const ArrayEntry* array) {
        return byteCount(array->host.shape, itemSize(array->host.dtype));
    };
    bool areEqual = true;
    for (std::size_t i = 0; i < swapped.size(); i += 2)
        areEqual = areEqual && bytesOf(swapped[i]) == bytesOf(swapped[i + 1]);
    for (ArrayEntry* array : swapped) {
        array->largestSwapped = areEqual ? nullptr : std::ranges::max(swapped, {}, bytesOf);
        array->changes = true;
        if (!alike && (array->copies.empty() || array->copies[0].dimensions != 0))
            array->copies.insert(array->copies.begin(), DeviceCopy());
    }
}

void Writer::transfer(const Cursor& cursor, const ArrayEntry& array, const DeviceCopy& copy,
                      bool toDevice) const
{
    const std::string& host = array.host.name;
    if (copy.dimensions != 0)
        add(cursor, "copy_image", copy.name, toDevice ? "write" : "read", host);
    else if (elementCount(array.host.shape) > 0)
        add(cursor, toDevice ? "upload" : "read_back", copy.name, host);
}

void Writer::declare(const Cursor& cursor, const ArrayEntry& array, DeviceCopy& copy)
{
    const HostArray& host = array.host;
    copy.name = names_.fresh(host.name + (copy.dimensions == 0 ? "_buf" : "_picture"));
    if (copy.dimensions == 0)
        add(cursor, "new_buffer", copy.name, array.changes ? "READ_WRITE" : "READ_ONLY",
            array.largestSwapped            ? dialect_.say("bytes", array.largestSwapped->host.name)
            : elementCount(host.shape) == 0 ? "1"
                                            : dialect_.say("bytes", host.name));
    else
        add(cursor, "new_image", copy.name, host.name, copy.dimensions,
            dialect_.say(copy.normalized ? "yes" : "no"), dialect_.typeName(host.dtype),
            channelType(host.dtype, copy.normalized));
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
        for (DeviceCopy& copy : array.copies)
            declare(buffers, array, copy);
        if (array.copies.empty() || elementCount(host.shape) == 0)
            continue;
        if (!array.definition.isOutput() || array.copies[0].dimensions != 0) {
            transfer(upload, array, array.copies[0], true);
            continue;
        }
        add(upload, "poison", array.copies[0].name, host.name,
            fmt::format("{:02X}", isInteger(host.dtype) ? 0xAD - marked % 64 : 0xFF));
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
        value = value.isWhole() ? operators_.toIndex(value) : operators_.toReal(value);
        if (huge)
            value.text = dialect_.say("unsigned", value.text);
        options.push_back(fmt::format("define({}, {}){}", quote(define.name, form_.language),
                                      value.text, huge ? R"( + "UL")" : ""));
    }
    if (const std::string rest = readOptions({.options = notebook_.program.options}).forDriver;
        !rest.empty())
        options.push_back(quote(options.empty() ? rest : dialect_.say("before_later_option") + rest,
                                form_.language));
    return options;
}

void Writer::writeBuild()
{
    Cursor cursor =
        open(Stage::Build, "Build",
             "The driver compiles the OpenCL C for this device, while the program runs.",
             {Place::Section::Program});
    if (!stepsOfKind<KernelStep>(notebook_).empty()) {
        const std::vector<std::string> options = buildOptions(cursor);
        if (!options.empty())
            add(cursor, "options", join(options, dialect_.say("between_options")));
        if (form_.jupyter)
            addText(cursor, "SOURCE", form_.source);
        else
            files_.push_back({"kernels.cl", form_.source});
        add(cursor, "new_program",
            form_.jupyter ? "SOURCE" : dialect_.say("read_file", "kernels.cl"));
        add(cursor, options.empty() ? "build" : "build_with_options");
    }

    std::set<std::string> made;
    for (const auto& [path, launch] : launches_) {
        if (!launch.ownSource.empty())
            writeOperationBuild(cursor, path, launch);
        else if (made.insert(launch.object).second)
            add(cursor, "new_kernel", launch.object, quote(launch.signature.name, form_.language));
    }
}

/// Each is a program of its own, out of the way of the notebook's macros.
void Writer::writeOperationBuild(Cursor& cursor, const StepPath& path, const Launchable& launch)
{
    const Cursor own{.section = cursor.section, .cell = stepPlace(path)};
    const std::string source = names_.fresh(launch.object + "_source");
    if (form_.jupyter)
        addText(own, source, launch.ownSource);
    else
        add(own, "text", source,
            dialect_.say("read_file", addFile(launch.object, ".cl", {.text = launch.ownSource})));
    add(own, "own_kernel", launch.object, source, launch.signature.name);
}

/// A literal of several lines counts as one, so that nothing wraps or indents its inside.
void Writer::addText(const Cursor& cursor, const std::string& name, const std::string& text) const
{
    cursor.section->lines.push_back({dialect_.say("text", name, quoteLines(text)), cursor.cell});
}

} // namespace kernelpad::host
