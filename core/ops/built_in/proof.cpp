#include <kernelpad/model/basics/built_in_files.h>
#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/random.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/support.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace kernelpad::detail {
namespace {

/// Passed proofs are stored like tunings, in a cache file of their own.
TuningCache passedProofs()
{
    std::filesystem::path file = TuningCache().file();
    return TuningCache(file.empty() ? file : file.replace_filename("proofs-1.sqlite"));
}

std::string hashOf(std::string_view text)
{
    return fmt::format("{:x}", quickHash(text));
}

/// Changes with any of the built-in kernels.
const std::string& editionOfKernels()
{
    static const std::string edition = [] {
        std::string all;
        for (const BuiltInFile& file : builtInFiles())
            all += file.text;
        return hashOf(all);
    }();
    return edition;
}

} // namespace

void prove(const Context& context, const Tuner& tuner, const std::string& operation,
           const Tuning& tuning, const std::string& variant, const Proof& proof)
{
    const TuningCache passed = passedProofs();
    for (const Device& device : context.devices()) {
        const DeviceInfo& info = device.info();
        // The simulator is Kernelpad's own, and would count the proof as part of the user's run.
        if (!tuner.wantsProof() || isSimulator(info))
            continue;
        const TuningKey key{.device = info.name,
                            .platform = info.platform,
                            .driver = info.driverVersion,
                            .operation = operation,
                            .arguments = {{"kernels", editionOfKernels()},
                                          {"tuning", formatTuning(tuning)},
                                          {"variant", hashOf(variant)}}};
        if (passed.find(key))
            continue;
        if (!proof(Queue(context, device)))
            throw deviceError("The built-in '{}' gives wrong results for its test data on {}, so "
                              "it is not run there. The likely cause is a fault in the compiler of "
                              "{} {}. Try another version of that driver, or another device.",
                              operation, info.name, info.platform, info.driverVersion);
        try {
            passed.store(key, {{"PASSED", 1}});
        } catch (const Error&) {
            // Without a cache, the next template proves itself again.
        }
    }
}

void prove(const OperationTemplate& compiled, const Tuner& tuner, const Proof& proof)
{
    const AssembledSource& source = compiled.program().source();
    prove(compiled.context(), tuner, compiled.name(), compiled.tuning(),
          source.options + source.text, proof);
}

std::vector<std::size_t> proofLengths(std::size_t elementSize, KernelStyle style)
{
    const auto fitting = [&](std::size_t bytes) { return (bytes / elementSize + 2) | 1; };
    std::vector<std::size_t> lengths{3, fitting(4200), fitting(1'200'000)};
    if (style == KernelStyle::Cpu)
        lengths.push_back(fitting(8 << 20)); // STREAM_MIN_BYTES of kernels/stream.h
    return lengths;
}

std::vector<Shape> proofShapes(std::size_t elementSize, KernelStyle style)
{
    constexpr std::array<std::size_t, 4> rows{301, 37, 2, 1};
    std::vector<Shape> shapes;
    for (const std::size_t columns : proofLengths(elementSize, style))
        shapes.push_back({rows.at(shapes.size()), columns});
    return shapes;
}

bool gives(std::shared_ptr<Operation> operation, const std::map<std::string, HostArray>& inputs,
           const std::map<std::string, HostArray>& outputs)
{
    const Queue& queue = operation->queue();
    for (const auto& [name, values] : inputs)
        operation->slot(name).adopt(DeviceArray(queue, values));
    std::vector<std::string> names;
    for (const auto& [name, values] : outputs) {
        const Slot slot = operation->slot(name);
        slot.adopt(DeviceArray(queue.context(), slot.type(), slot.shape()));
        names.push_back(name);
    }
    const auto isCorrect = [&](const Operation& done) {
        return std::ranges::all_of(outputs, [&](const auto& output) {
            const HostArray got = done.array(output.first).get(queue);
            const std::span<const std::byte> wanted = output.second.bytes();
            return wanted.empty() ||
                   std::memcmp(got.bytes().data(), wanted.data(), wanted.size()) == 0;
        });
    };
    return Trial{std::move(operation), names, isCorrect}.passes();
}

ElementType typeForProof(const ElementType& type)
{
    // A vector of three has a gap, in which a kernel may leave anything.
    if (type.scalar() && !type.openClName().ends_with('3'))
        return type;
    return visitUnsigned(type.size(), []<typename T>(T) { return dtypeOf<T>; });
}

void proveWithSimpleCode(const OperationTemplate& compiled, const ElementType& type,
                         const Tuner& tuner, const std::string& variant, const SimpleProof& proof)
{
    const ElementType simple = typeForProof(type);
    const Tuning tuning = simple == type ? compiled.tuning() : Tuning();
    prove(compiled.context(), tuner, compiled.name(), tuning,
          fmt::format("{} {}", simple.name(), variant),
          [&](const Queue& queue) { return proof(queue, simple, onTrial(tuning)); });
}

std::size_t lanesOf(const ElementType& type)
{
    return type.size() / itemSize(type.scalar().value());
}

std::vector<std::int64_t> smallNumbers(const ElementType& type, std::size_t rows,
                                       std::size_t columns)
{
    const DType lane = type.scalar().value();
    const std::size_t lanes = lanesOf(type);
    const std::int64_t least = isInteger(lane) && !isSignedInteger(lane) ? 0 : -7;
    // A half is exact only up to 2048, so most of a long row is zero.
    const std::size_t spacing = lane == DType::Float16 ? divUp(columns, 2048 / 7) : 1;
    std::vector<std::int64_t> numbers(rows * columns * lanes);
    for (std::size_t element = 0; element < rows * columns; element += spacing)
        for (std::size_t i = element * lanes; i < (element + 1) * lanes; ++i)
            numbers[i] = least + static_cast<std::int64_t>(splitMix(columns, i) % 15);
    return numbers;
}

HostArray arrayOfNumbers(const ElementType& type, const Shape& shape,
                         std::span<const std::int64_t> numbers)
{
    HostArray array(type, shape);
    visitDType(type.scalar().value(), [&]<typename T>(T) {
        if constexpr (std::is_arithmetic_v<T>)
            std::ranges::transform(numbers, memoryAs<T>(array).begin(),
                                   [](std::int64_t number) { return static_cast<T>(number); });
        else if constexpr (std::is_same_v<T, Half>)
            std::ranges::transform(numbers, memoryAs<T>(array).begin(), [](std::int64_t number) {
                return Half(static_cast<double>(number));
            });
    });
    return array;
}

} // namespace kernelpad::detail
