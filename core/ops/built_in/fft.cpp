#include <kernelpad/compute/kernel.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ops/built_in/benchmark_cases.h>
#include <kernelpad/ops/built_in/fft.h>
#include <kernelpad/ops/built_in/fft_trial.h>
#include <kernelpad/ops/built_in/known_outputs.h>
#include <kernelpad/ops/built_in/proof.h>
#include <kernelpad/ops/built_in/tunables.h>
#include <kernelpad/ops/built_in/vkfft.h>
#include <kernelpad/ops/kernel_style.h>
#include <kernelpad/ops/separate_slots.h>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace kernelpad {
namespace {

using detail::addTunable;
using detail::FftExtent;
using detail::VkFftPlan;
using detail::VkFftProblem;

bool isDouble(DType dtype)
{
    return dtype == DType::Float64 || dtype == DType::Complex128;
}

Shape halved(Shape shape)
{
    if (!shape.empty() && shape.back() != 0)
        shape.back() = shape.back() / 2 + 1;
    return shape;
}

Shape checkedPadding(DType type, const Shape& shape, const Shape& padded, std::size_t dims)
{
    Shape result = ArrayLayout(type, shape, padded).paddedShape();
    if (!std::equal(shape.begin(), shape.end() - static_cast<std::ptrdiff_t>(dims), result.begin()))
        throw argumentError("An FFT can't have padding along the axes that count its batches, and "
                            "{} is padded to {}. Pad only the last {}.",
                            formatShape(shape), formatShape(result), dims == 1 ? "axis" : "axes");
    return result;
}

FftDescription completed(FftDescription fft)
{
    if (std::min(fft.srcType, fft.destType) < DType::Float32 ||
        !(isComplex(fft.srcType) || isComplex(fft.destType)) ||
        isDouble(fft.srcType) != isDouble(fft.destType))
        throw argumentError("There is no FFT from {} to {}. Use complex64 with itself or float32, "
                            "or complex128 with itself or float64.",
                            dtypeName(fft.srcType), dtypeName(fft.destType));
    if (fft.dims < 1 || fft.dims > std::min<std::size_t>(3, fft.shape.size()))
        throw argumentError("An FFT can't transform {} axes of the shape {}. It takes 1 to 3, and "
                            "no more than the shape has.",
                            fft.dims, formatShape(fft.shape));
    if (fft.inverse && !isComplex(fft.srcType))
        throw argumentError(
            "An FFT from {} is always forward. For the inverse, convert the source to {} first.",
            dtypeName(fft.srcType), dtypeName(fft.destType));

    fft.inverse = fft.inverse || !isComplex(fft.destType);
    fft.srcPaddedShape = checkedPadding(fft.srcType, fft.srcShape(), fft.srcPaddedShape, fft.dims);
    fft.destPaddedShape =
        checkedPadding(fft.destType, fft.destShape(), fft.destPaddedShape, fft.dims);
    return fft;
}

/// Planning a length that could never run would take long, and much memory.
void requireAbility(const DeviceInfo& device, const FftDescription& fft)
{
    if (isDouble(fft.srcType) && !device.fp64)
        throw deviceError("An FFT of {} needs double precision, which {} lacks. Use complex64 and "
                          "float32, or another device.",
                          dtypeName(fft.srcType), device.name);
    const std::size_t bytes = std::max(byteCount(fft.srcPaddedShape, itemSize(fft.srcType)),
                                       byteCount(fft.destPaddedShape, itemSize(fft.destType)));
    if (device.maxAllocSize != 0 && bytes > device.maxAllocSize)
        throw deviceError("An FFT of shape {} needs {} in one array, and {} allows {}. Split the "
                          "batch, or use a shorter length.",
                          formatShape(fft.shape), formatBytes(bytes), device.name,
                          formatBytes(device.maxAllocSize));
}

FftExtent extentOf(const Shape& shape, std::size_t dims)
{
    FftExtent extent{1, 1, 1, 1};
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        extent.at(axis < dims ? axis : 3) *= shape[shape.size() - 1 - axis];
    return extent;
}

OperationParameters argumentsOf(const FftDescription& fft)
{
    return {{"lengths", formatShape({fft.shape.end() - static_cast<std::ptrdiff_t>(fft.dims),
                                     fft.shape.end()})},
            {"src_type", std::string(dtypeName(fft.srcType))},
            {"dest_type", std::string(dtypeName(fft.destType))},
            {"direction", fft.inverse ? "inverse" : "forward"}};
}

/// The same transform, in no larger a batch than it takes to outgrow the caches.
FftDescription withTuningBatch(FftDescription fft, const Context& context)
{
    const FftExtent extent = extentOf(fft.shape, fft.dims);
    const std::size_t side = tuningSide(context);
    const std::size_t enough =
        divUp(side * side * 4 / itemSize(fft.srcType), extent[0] * extent[1] * extent[2]);
    for (Shape* shape : {&fft.shape, &fft.srcPaddedShape, &fft.destPaddedShape}) {
        shape->erase(shape->begin(), shape->end() - static_cast<std::ptrdiff_t>(fft.dims));
        shape->insert(shape->begin(), std::min(extent[3], enough));
    }
    return fft;
}

TuningRequest requestFor(const Context& context, const FftDescription& fft)
{
    TuningRequest request{.operation = "fft",
                          .arguments = argumentsOf(fft),
                          .shapeClass = shapeClassOf({extentOf(fft.shape, fft.dims)[3]})};
    const bool cpu = resolveStyle(KernelStyle::Automatic, context) == KernelStyle::Cpu;
    addTunable(request, "THREADS", 128, {32, 128, 256}, {.most = 1024});
    addTunable(request, "LOCAL_KIB", 64, {32, 64}, {.least = 16, .most = 128});
    addTunable(request, "TABLES", cpu ? 1 : 0, {0, 1}, {.least = 0, .most = 1});
    if (elementCount(fft.shape) == 0)
        request.space.clear();
    request.prepare = [fft](const Queue& queue) -> TrialMaker {
        const FftDescription sample = withTuningBatch(fft, queue.context());
        const detail::FftTestData data(queue, sample);
        return detail::rememberingOutputs(queue, [=](const Tuning& tuning) {
            return data.trialOf({queue.context(), sample, detail::onTrial(tuning)});
        });
    };
    return request;
}

/// The transform itself, or if the host would take long over that, a smaller one of its kind.
FftDescription sampleForProof(FftDescription fft)
{
    constexpr std::size_t mostElements = 1 << 20;
    for (std::size_t axis = 0; elementCount(fft.shape) > mostElements;) {
        // The batches go first, so that the lengths stay if they can.
        if (axis + fft.dims >= fft.shape.size())
            *std::ranges::max_element(fft.shape) /= 2;
        else if (fft.shape[axis] > 1)
            fft.shape[axis] /= 2;
        else
            ++axis;
        fft.srcPaddedShape = fft.destPaddedShape = {};
    }
    return fft;
}

/// How the transform runs on one device.
struct Route {
    std::shared_ptr<VkFftPlan> plan; ///< null if there is nothing to transform
    bool packed = false;             ///< whether it goes through a complex copy without padding
    std::size_t batchesAtOnce = 0;   ///< in that copy
    std::size_t copyBytes = 0;       ///< at the start of the work area, for that or for the source
    std::size_t tempOffset = 0;      ///< of VkFFT's part of it

    std::size_t tempBytes() const { return plan ? plan->tempBytes() : 0; }
};

Route routeFor(const Context& context, const Device& device, const FftDescription& fft,
               const Tuning& tuning)
{
    Route route;
    if (elementCount(fft.shape) == 0)
        return route;
    const VkFftProblem direct{.dims = fft.dims,
                              .shape = extentOf(fft.shape, fft.dims),
                              .srcPadded = extentOf(fft.srcPaddedShape, fft.dims),
                              .destPadded = extentOf(fft.destPaddedShape, fft.dims),
                              .real = fft.srcType != fft.destType,
                              .doubles = isDouble(fft.srcType),
                              .inverse = fft.inverse};
    VkFftProblem packed{.dims = 0,
                        .shape = {1, 1, 1, direct.shape[3]},
                        .doubles = direct.doubles,
                        .inverse = direct.inverse,
                        .inPlace = true};
    for (std::size_t axis = 0; axis < fft.dims; ++axis)
        if (direct.shape.at(axis) > 1)
            packed.shape.at(packed.dims++) = direct.shape.at(axis);
    packed.srcPadded = packed.destPadded = packed.shape;

    if (packed.dims == direct.dims)
        route.plan = VkFftPlan::make(context, device, direct, tuning);
    if (!route.plan) {
        route.packed = true;
        if (packed.dims > 0)
            route.plan = VkFftPlan::make(context, device, packed, tuning);
        if (packed.dims > 0 && !route.plan) {
            packed.shape[3] = packed.srcPadded[3] = packed.destPadded[3] = 1;
            route.plan = VkFftPlan::make(context, device, packed, tuning);
        }
        route.batchesAtOnce = packed.shape[3];
        route.copyBytes =
            byteCount({packed.shape.begin(), packed.shape.end()}, direct.doubles ? 16 : 8);
    } else if (route.plan->overwritesSource()) {
        route.copyBytes = byteCount(fft.srcPaddedShape, itemSize(fft.srcType));
    }
    route.tempOffset = roundUp(route.copyBytes, context.baseAlignment());
    return route;
}

/// A slot of exactly this padding. Its dimensions stay free to be linked wherever they can.
Slot slotFor(DType type, const Shape& shape, const Shape& padded)
{
    std::vector<Dimension> dimensions;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        dimensions.emplace_back(
            shape[axis], Padding{.atLeast = padded[axis], .exact = padded[axis] == shape[axis]});
    Slot slot(type, dimensions);
    if (dimensions.back().paddedSize() != padded.back())
        dimensions.back().freeze(padded.back());
    return slot;
}

void requirePadding(std::string_view slot, const DeviceArray& array, const Shape& planned)
{
    if (array.paddedShape() != planned)
        throw argumentError("The FFT was planned for '{}' padded to {}, but that slot now has {}. "
                            "Give that padding in the FftDescription.",
                            slot, formatShape(planned), formatShape(array.paddedShape()));
}

cl_ulong4 asVector(const Shape& shape, std::size_t dims)
{
    const FftExtent extent = extentOf(shape, dims);
    return {{extent[0], extent[1], extent[2], extent[3]}};
}

} // namespace

Shape FftDescription::srcShape() const
{
    return isComplex(destType) ? shape : halved(shape);
}

Shape FftDescription::destShape() const
{
    return isComplex(srcType) ? shape : halved(shape);
}

struct FftTemplate::State {
    Context context;
    FftDescription description;
    Tuning tuning;
    std::vector<Route> routes; ///< for each device
    std::optional<Program> staging;
};

FftTemplate::FftTemplate(const Context& context, FftDescription description, const Tuner& tuner)
{
    State state{context, completed(std::move(description))};
    const FftDescription& fft = state.description;
    for (const Device& device : context.devices())
        requireAbility(device.info(), fft);
    state.tuning = tuner.choose(context, requestFor(context, fft));
    for (const Device& device : context.devices())
        state.routes.push_back(routeFor(context, device, fft, state.tuning));
    if (std::ranges::any_of(state.routes, &Route::packed))
        state.staging.emplace(
            context,
            builtInSource("fft_staging.cl", {{"REAL", isDouble(fft.srcType) ? "double" : "float"},
                                             {"REAL_SRC", isComplex(fft.srcType) ? "0" : "1"},
                                             {"REAL_DEST", isComplex(fft.destType) ? "0" : "1"}}));
    state_ = std::make_shared<const State>(std::move(state));

    const FftDescription sample = sampleForProof(this->description());
    if (elementCount(sample.shape) == 0)
        return;
    const std::string variant = fmt::format(
        "{} {} {} {} {} {} {}", formatShape(sample.shape), formatShape(sample.srcPaddedShape),
        formatShape(sample.destPaddedShape), dtypeName(sample.srcType), dtypeName(sample.destType),
        sample.dims, sample.inverse);
    detail::prove(context, tuner, "fft", tuning(), variant, [&](const Queue& queue) {
        const FftTemplate tried = sample.shape == this->description().shape
                                      ? *this
                                      : FftTemplate(context, sample, detail::onTrial(tuning()));
        return detail::FftTestData(queue, tried.description()).trialOf(tried).passes();
    });
}

const FftDescription& FftTemplate::description() const
{
    return state_->description;
}

const Tuning& FftTemplate::tuning() const
{
    return state_->tuning;
}

std::vector<std::string> FftTemplate::sources() const
{
    const std::shared_ptr<VkFftPlan>& plan = state_->routes.front().plan;
    return plan ? plan->sources() : std::vector<std::string>();
}

Fft::Fft(FftTemplate fft, const Queue& queue) : Operation("fft", queue), fft_(std::move(fft))
{
    const Context& context = fft_.state_->context;
    if (context != queue.context())
        throw argumentError("The template of 'fft' was built for another context than the queue's. "
                            "Make both from one Context.");
    // A wrapped queue may be on a part of one of the context's devices.
    const std::vector<Device>& devices = context.devices();
    const auto found = std::ranges::find(devices, queue.device());
    device_ = found == devices.end() ? 0 : static_cast<std::size_t>(found - devices.begin());

    const FftDescription& about = fft_.description();
    addSlot("src", slotFor(about.srcType, about.srcShape(), about.srcPaddedShape));
    addSlot("dest", slotFor(about.destType, about.destShape(), about.destPaddedShape));
    const Route& route = fft_.state_->routes.at(device_);
    if (const std::size_t bytes = route.tempOffset + route.tempBytes(); bytes > 0)
        addSlot("work_area", Slot(DType::UInt8, Shape{bytes}));
}

OperationParameters Fft::parameters() const
{
    OperationParameters all = argumentsOf(fft_.description());
    for (const auto& [name, value] : fft_.tuning())
        all[name] = std::to_string(value);
    return all;
}

void Fft::enqueue()
{
    const FftDescription& fft = fft_.description();
    const Route& route = fft_.state_->routes[device_];
    const DeviceArray src = array("src");
    const DeviceArray dest = array("dest");
    if (src.size() == 0)
        return;
    requirePadding("src", src, fft.srcPaddedShape);
    requirePadding("dest", dest, fft.destPaddedShape);
    detail::requireSeparateSlots(*this);

    const auto workPart = [&](std::size_t offset, std::size_t bytes) {
        return bytes == 0 ? Buffer(queue().context(), 0)
                          : slot("work_area").buffer().subBuffer(offset, bytes);
    };
    const Buffer copy = workPart(0, route.copyBytes);
    const Buffer temp = workPart(route.tempOffset, route.tempBytes());
    if (!route.packed) {
        if (route.copyBytes != 0)
            queue().countAsKernel(queue().copy(src.buffer().subBuffer(0, route.copyBytes), copy));
        route.plan->enqueue(queue(), route.copyBytes != 0 ? copy : src.buffer(), dest.buffer(),
                            temp);
        return;
    }

    Kernel pack(*fft_.state_->staging, "pack");
    Kernel unpack(*fft_.state_->staging, "unpack");
    cl_ulong4 shape = asVector(fft.shape, fft.dims);
    const std::size_t batches = std::exchange(shape.s[3], route.batchesAtOnce);
    const NdRange range = NdRange::covering(elementCount(fft.shape) / batches * route.batchesAtOnce,
                                            fittingGroupSize(queue().context(), 128));
    for (std::size_t first = 0; first < batches; first += route.batchesAtOnce) {
        pack.enqueue(queue(), range, copy, src.buffer(), shape,
                     asVector(fft.srcPaddedShape, fft.dims), first);
        if (route.plan)
            route.plan->enqueue(queue(), copy, copy, temp);
        unpack.enqueue(queue(), range, dest.buffer(), copy, shape,
                       asVector(fft.destPaddedShape, fft.dims), first);
    }
}

std::vector<detail::BenchmarkCase> detail::casesOfFft(const BenchmarkSize& size)
{
    const std::size_t side = size.side;
    const Shape shape{side * side / 2048, 1024};
    return {
        {"fft", shape, 16 * elementCount(shape), [shape](const Queue& queue, const Tuner& tuner) {
             const FftTemplate compiled(queue.context(), {shape}, tuner);
             return FftTestData(queue, compiled.description()).trialOf(compiled);
         }}};
}

} // namespace kernelpad
