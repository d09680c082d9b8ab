#include <kernelpad/ops/built_in/fft_trial.h>

#include <numbers>

namespace kernelpad::detail {
namespace {

using Complex = std::complex<double>;

constexpr std::size_t sampleCount = 8;

/// A host array as rows along its last axis.
class Rows {
public:
    Rows(const HostArray& array, const FftDescription& fft)
        : array_(array), dtype_(*array.type().dtype()), length_(array.shape().back()),
          outer_(array.shape().begin(), array.shape().end() - 1),
          halved_(isComplex(dtype_) && fft.srcType != fft.destType), fullLength_(fft.shape.back())
    {
    }

    std::size_t count() const { return elementCount(outer_); }
    std::size_t length() const { return length_; }

    /// How many bins of the whole spectrum an element stands for: itself, or its mirror image too.
    double weight(std::size_t x) const { return halved_ && x != 0 && 2 * x != fullLength_ ? 2 : 1; }

    /// Calls `use` with the row's numbers: two for each element, if it is complex.
    template <typename Use>
    auto withRow(std::size_t row, Use use) const
    {
        std::byte* start = array_.memory().bytes().data();
        const std::vector<std::size_t> position = unravelIndex(row, outer_);
        for (std::size_t axis = 0; axis < position.size(); ++axis)
            start += position[axis] * array_.layout().strides()[axis];
        const std::size_t numbers = length_ * parts();
        return itemSize(dtype_) / parts() == sizeof(float)
                   ? use(std::span(reinterpret_cast<float*>(start), numbers))
                   : use(std::span(reinterpret_cast<double*>(start), numbers));
    }

    template <typename Real>
    Complex element(std::span<Real> row, std::size_t x) const
    {
        return parts() == 2 ? Complex(row[2 * x], row[2 * x + 1]) : Complex(row[x]);
    }

    double energy(std::size_t firstRow, std::size_t rows) const
    {
        double sum = 0;
        for (std::size_t row = firstRow; row < firstRow + rows; ++row)
            withRow(row, [&](auto numbers) {
                double part = 0;
                for (std::size_t x = 0; x < length_; ++x)
                    part += weight(x) * std::norm(element(numbers, x));
                sum += part;
            });
        return sum;
    }

    /// Bins that are their own mirror image are left at zero, which makes a spectrum that of a real
    /// signal.
    void randomise() const
    {
        std::vector<float> values(length_ * parts());
        for (std::size_t row = 0; row < count(); ++row) {
            setRandom(values, row << 32);
            withRow(row, [&]<typename Real>(std::span<Real> numbers) {
                for (std::size_t i = 0; i < numbers.size(); ++i)
                    numbers[i] = halved_ && weight(i / 2) == 1 ? 0 : values[i] - 0.5F;
            });
        }
    }

private:
    std::size_t parts() const { return isComplex(dtype_) ? 2 : 1; }

    HostArray array_;
    DType dtype_;
    std::size_t length_;
    Shape outer_;
    bool halved_;
    std::size_t fullLength_;
};

struct Sample {
    std::size_t row;
    std::size_t x;
    Complex value;
};

/// The product is taken modulo the length first, so that a long transform loses no precision.
double turns(std::size_t a, std::size_t b, std::size_t length)
{
    return static_cast<double>(a * b % length) / static_cast<double>(length);
}

} // namespace

struct FftTestData::State {
    Queue queue;
    FftDescription fft;
    DeviceArray src;
    DeviceArray dest;
    Shape outerLengths; ///< the transformed axes but the last
    std::vector<double> energies = {};
    std::vector<Sample> samples = {};

    std::size_t rowsInTransform() const { return elementCount(outerLengths); }

    Complex definition(const Rows& input, std::size_t outRow, std::size_t outX) const
    {
        const double circle = (fft.inverse ? 2 : -2) * std::numbers::pi;
        const std::size_t rows = rowsInTransform();
        const std::vector<std::size_t> to = unravelIndex(outRow % rows, outerLengths);
        Complex sum;
        for (std::size_t row = 0; row < rows; ++row) {
            const std::vector<std::size_t> from = unravelIndex(row, outerLengths);
            double phase = 0;
            for (std::size_t axis = 0; axis < from.size(); ++axis)
                phase += turns(from[axis], to[axis], outerLengths[axis]);
            input.withRow(outRow / rows * rows + row, [&](auto numbers) {
                for (std::size_t x = 0; x < input.length(); ++x)
                    sum += input.element(numbers, x) *
                           std::polar(input.weight(x),
                                      circle * (phase + turns(x, outX, fft.shape.back())));
            });
        }
        return isComplex(fft.destType) ? sum : sum.real();
    }

    bool isCorrect() const
    {
        const Rows output(dest.map(queue), fft);
        const std::size_t rows = rowsInTransform();
        const auto size = static_cast<double>(rows * fft.shape.back());
        const bool single = fft.srcType == DType::Float32 || fft.srcType == DType::Complex64;
        const double tolerance = single ? 1e-4 : 1e-10;
        for (std::size_t batch = 0; batch < energies.size(); ++batch)
            if (const double ratio = output.energy(batch * rows, rows) / size;
                !(std::abs(ratio - energies[batch]) <= tolerance * energies[batch]))
                return false;
        return std::ranges::all_of(samples, [&](const Sample& sample) {
            const Complex got = output.withRow(
                sample.row, [&](auto numbers) { return output.element(numbers, sample.x); });
            return std::abs(got - sample.value) <=
                   tolerance * std::sqrt(energies[sample.row / rows]);
        });
    }
};

FftTestData::FftTestData(const Queue& queue, const FftDescription& fft)
{
    State state{queue,
                fft,
                {queue.context(), fft.srcType, fft.srcShape(), fft.srcPaddedShape},
                {queue.context(), fft.destType, fft.destShape(), fft.destPaddedShape},
                {fft.shape.end() - static_cast<std::ptrdiff_t>(fft.dims), fft.shape.end() - 1}};
    const HostArray host(fft.srcType, fft.srcShape(), fft.srcPaddedShape);
    const Rows input(host, fft);
    input.randomise();
    state.src.set(queue, host);

    for (std::size_t row = 0; row < input.count(); row += state.rowsInTransform())
        state.energies.push_back(input.energy(row, state.rowsInTransform()));
    std::array<std::size_t, 2 * sampleCount> places{};
    setRandom(std::as_writable_bytes(std::span(places)), 1);
    for (std::size_t i = 0; i < places.size(); i += 2) {
        const std::size_t row = places.at(i) % input.count();
        const std::size_t x = places.at(i + 1) % state.dest.shape().back();
        state.samples.push_back({row, x, state.definition(input, row, x)});
    }
    state_ = std::make_shared<const State>(std::move(state));
}

Trial FftTestData::trialOf(const FftTemplate& compiled) const
{
    const auto fft = std::make_shared<Fft>(compiled, state_->queue);
    fft->bind({{"src", state_->src}, {"dest", state_->dest}});
    return {fft, {"dest"}, [state = state_](const Operation&) { return state->isCorrect(); }};
}

} // namespace kernelpad::detail
