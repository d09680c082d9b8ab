#include <kernelpad/engine/operation_source.h>
#include <kernelpad/engine/operation_steps.h>
#include <kernelpad/ops/fft.h>
#include <kernelpad/ops/fill.h>
#include <kernelpad/ops/hreduce.h>
#include <kernelpad/ops/masked_sum.h>
#include <kernelpad/ops/percentile5.h>
#include <kernelpad/ops/transpose.h>

#include <fmt/core.h>

#include <any>
#include <bit>

namespace kernelpad {
namespace {

/// The latest first, each under all that it was made from.
struct Templates : std::deque<std::pair<std::vector<std::string>, std::any>> {};

/// Makes the operation of a step, from a template that the device keeps for later runs.
class Maker {
public:
    Maker(Job& job, const OperationLaunch& launch)
        : job_(job), launch_(launch), src_(launch.types.front()), options_(launch.options)
    {
    }

    std::shared_ptr<Operation> make() const
    {
        using Make = std::shared_ptr<Operation> (Maker::*)() const;
        static const std::map<std::string, Make> makers{{"fill", &Maker::fill},
                                                        {"transpose", &Maker::transpose},
                                                        {"hreduce", &Maker::hreduce},
                                                        {"masked_sum", &Maker::maskedSum},
                                                        {"percentile5", &Maker::percentile5},
                                                        {"fft", &Maker::fft}};
        return (this->*makers.at(launch_.operation->name))();
    }

    FftTemplate fftTemplate() const
    {
        const ArrayType& dest = launch_.types.back();
        const FftDescription description{isComplex(dest.dtype) ? src_.shape : dest.shape,
                                         src_.dtype, dest.dtype, options_.dims, options_.inverse};
        const std::string key =
            fmt::format("{} {} {}", formatArrayType(dest.dtype, description.shape), options_.dims,
                        options_.inverse);
        return compiled<FftTemplate>({key}, description);
    }

private:
    const Queue& queue() const { return job_.device.queue(); }
    ColumnRange columns() const { return {options_.first, options_.end}; }

    /// `key` tells apart the templates of one operation and dtype.
    template <typename Template, typename... Arguments>
    Template compiled(std::vector<std::string> key, const Arguments&... arguments) const
    {
        constexpr std::size_t kept = 32;
        key.push_back(launch_.operation->name);
        key.emplace_back(dtypeName(src_.dtype));
        auto& templates = job_.device.cache<Templates>();
        for (const auto& [known, made] : templates)
            if (known == key)
                return std::any_cast<Template>(made);
        Template made(queue().context(), arguments...);
        templates.emplace_front(std::move(key), made);
        if (templates.size() > kept)
            templates.pop_back();
        return made;
    }

    std::shared_ptr<Operation> fill() const
    {
        return std::make_shared<Fill>(compiled<FillTemplate>({}, src_.dtype), queue(), src_.shape);
    }

    std::shared_ptr<Operation> transpose() const
    {
        return std::make_shared<Transpose>(compiled<TransposeTemplate>({}, src_.dtype), queue(),
                                           src_.shape);
    }

    std::shared_ptr<Operation> hreduce() const
    {
        const DType result = launch_.types.back().dtype;
        const auto reduce =
            compiled<HReduceTemplate>({options_.combine, options_.identity, options_.extraCode,
                                       shapeClassOf(src_.shape), std::string(dtypeName(result))},
                                      src_.dtype,
                                      HReduceOptions{options_.combine, options_.identity,
                                                     options_.extraCode, src_.shape, result});
        return std::make_shared<HReduce>(reduce, queue(), src_.shape, columns());
    }

    std::shared_ptr<Operation> maskedSum() const
    {
        const auto sum = compiled<MaskedSumTemplate>(
            {options_.amplitudes ? "amplitudes" : "", shapeClassOf(src_.shape)}, src_.dtype,
            MaskedSumOptions{options_.amplitudes, src_.shape});
        return std::make_shared<MaskedSum>(sum, queue(), src_.shape);
    }

    std::shared_ptr<Operation> percentile5() const
    {
        // Rounded, so that a range that grows with a loop's counter isn't compiled at every pass.
        const std::size_t used = options_.end - options_.first;
        const std::size_t most = roundUp(used, std::max<std::size_t>(std::bit_ceil(used) / 8, 1));
        const auto percentile =
            compiled<Percentile5Template>({std::to_string(most)}, src_.dtype,
                                          most > Percentile5Template::columnLimit ? used : most);
        return std::make_shared<Percentile5>(percentile, queue(), src_.shape, columns());
    }

    std::shared_ptr<Operation> fft() const { return std::make_shared<Fft>(fftTemplate(), queue()); }

    Job& job_;
    const OperationLaunch& launch_;
    const ArrayType& src_;
    const OperationOptions& options_;
};

/// The compiler's first error, at the option whose text it lies in or follows.
Problem blameOption(const BuildError& error, const OperationLaunch& launch)
{
    const Diagnostic& first =
        *std::ranges::find(error.diagnostics(), Severity::Error, &Diagnostic::severity);
    std::string option = launch.options.extraCode.empty() ? "combine" : "extra_code";
    for (const OptionInfo& each : launch.operation->options)
        if (first.file == each.name || first.file == "end of " + each.name)
            option = each.name;
    const std::string place = first.file != option ? ""
                              : option == "extra_code"
                                  ? fmt::format(" at line {}, column {}", first.line, first.column)
                                  : fmt::format(" at column {}", first.column);
    const std::string advice =
        option != "combine"
            ? ""
            : fmt::format(" It is an expression of the {} values a and b, such as a + b.",
                          openClName(launch.types.front().dtype));
    return {ErrorKind::Build,
            fmt::format("This OpenCL C doesn't compile{}: {}.{}", place, first.message, advice),
            {Place::Section::Steps, launch.path, "options." + option}};
}

bool hasUserCode(const OperationLaunch& launch)
{
    return std::ranges::count(launch.operation->options, OptionInfo::Kind::Code,
                              &OptionInfo::kind) > 0;
}

std::shared_ptr<Operation> makeOperation(Job& job, const OperationLaunch& launch)
{
    try {
        return Maker(job, launch).make();
    } catch (const BuildError& error) {
        if (hasUserCode(launch))
            throw ProblemError(blameOption(error, launch));
        throw;
    }
}

} // namespace

void testUserCode(Job& job, const OperationLaunch& launch)
{
    if (!hasUserCode(launch))
        return;
    job.channel.send(Progress{Progress::Stage::Building,
                              "Building " + launch.operation->name,
                              {Place::Section::Steps, launch.path}});
    makeOperation(job, launch);
}

Operation& OperationSteps::prepare(const OperationLaunch& launch)
{
    auto& [operation, options] = prepared_[launch.path];
    // A fill takes a new value as it is.
    const bool isNewValue = options.value != launch.options.value;
    options.value = launch.options.value;
    if (!operation || options != launch.options)
        operation = makeOperation(job_, launch);
    options = launch.options;
    if (isNewValue)
        static_cast<Fill&>(*operation).setValueBytes(options.value);

    // A loop's swap gives a name another buffer.
    for (std::size_t i = 0; i < launch.arrays.size(); ++i) {
        const Slot slot = operation->slot(launch.operation->args[i].name);
        const Buffer& buffer = arrays_.asBuffer(launch.arrays[i]);
        if (!slot.isBound() || slot.buffer() != buffer)
            slot.adopt(DeviceArray(buffer, slot.type(), slot.shape()));
    }
    operation->ensureAllBound();
    arrays_.willBeWritten(BufferBinding{launch.arrays.back()}, {});
    return *operation;
}

/// An operation writes only its result, so one more run changes nothing.
void OperationSteps::open(const OperationLaunch& launch, Operation& operation)
{
    std::optional<Notebook>& opened =
        std::ranges::find(job_.report.steps, launch.path, &StepResult::path)->asKernels;
    if (opened)
        return;
    if (launch.operation->name == "fft")
        opened = asKernels(Maker(job_, launch).fftTemplate().sources(), launch, job_);
    else
        opened = asKernels(job_.device.queue().recordKernels([&] { operation.run(); }), launch,
                           job_, arrays_);
}

CommandTime OperationSteps::launchAndWait(const OperationLaunch& launch)
{
    Operation& operation = prepare(launch);
    const Queue& queue = job_.device.queue();
    if (job_.request.openOperations)
        open(launch, operation);
    double host = 0;
    const double device = queue.timeKernels([&] {
        const Clock::time_point start = Clock::now();
        operation.run();
        queue.finish();
        host = secondsSince(start);
    });
    return {device, host};
}

} // namespace kernelpad
