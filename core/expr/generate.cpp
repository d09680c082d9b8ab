#include <kernelpad/expr/generate.h>
#include <kernelpad/expr/internal/elementwise.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/random.h>
#include <kernelpad/expr/internal/storage.h>
#include <kernelpad/expr/internal/tasks.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/system/wide_loops.h>

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace kernelpad::expr {
namespace {

/// In the order of the enum.
constexpr std::array<std::string_view, 3> patternNames{"random", "normal", "zeros"};

template <typename T>
[[gnu::always_inline]] inline T randomElement(std::uint64_t seed, std::uint64_t index)
{
    if constexpr (isComplexType<T>) {
        using Part = typename T::value_type;
        return {randomElement<Part>(seed, 2 * index), randomElement<Part>(seed, 2 * index + 1)};
    } else {
        const std::uint64_t bits = splitMix(seed, index);
        if constexpr (std::is_same_v<T, Bool8>)
            return {static_cast<std::uint8_t>(bits >> 63)};
        else if constexpr (std::is_integral_v<T>)
            return static_cast<T>((bits >> 32) * 100 >> 32);
        else if constexpr (std::is_same_v<T, Half>)
            return Half(unitFraction(bits, 11));
        else if constexpr (std::is_same_v<T, float>) // as unitFraction, in a form that vectorises
            return static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-24F;
        else
            return unitFraction(bits);
    }
}

/// The Box-Muller transform.
template <typename T>
T normalElement(std::uint64_t seed, std::uint64_t index)
{
    const double radius = std::sqrt(-2 * std::log(1 - unitFraction(splitMix(seed, 2 * index))));
    const double angle = 2 * std::numbers::pi * unitFraction(splitMix(seed, 2 * index + 1));
    if constexpr (isComplexType<T>)
        return T(Complex(radius * std::cos(angle), radius * std::sin(angle)));
    else
        return T(radius * std::cos(angle));
}

template <typename T>
KERNELPAD_WIDE_LOOP void fillRandom(std::uint64_t seed, std::span<T> values, std::size_t first)
{
    for (std::size_t at = 0; at < values.size(); ++at)
        values[at] = randomElement<T>(seed, first + at);
}

template <typename T>
void fillPattern(Pattern pattern, std::uint64_t seed, std::span<T> values, std::size_t first)
{
    if (pattern == Pattern::Zeros) {
        std::ranges::fill(values, T{});
    } else if (pattern == Pattern::Random) {
        fillRandom(seed, values, first);
    } else if constexpr (!isInteger(dtypeOf<T>)) {
        for (std::size_t at = 0; at < values.size(); ++at)
            values[at] = normalElement<T>(seed, first + at);
    }
}

Array fromPattern(Pattern pattern, DType dtype, const Shape& shape, std::uint64_t seed,
                  const ArrayMaker& make)
{
    if (pattern == Pattern::Normal && isInteger(dtype))
        throw inputError(
            "'normal' gives fractions around 0, which {} can't hold. Use a float type, or "
            "'random' for integers.",
            dtypeName(dtype));
    ArrayBuilder builder = builderFrom(make, dtype, shape);
    Tasks(elementCount(shape), false).run([&](std::size_t, std::size_t first, std::size_t count) {
        visitDType(dtype, [&]<typename T>(T) {
            fillPattern(pattern, seed, builder.values<T>().subspan(first, count), first);
        });
    });
    return std::move(builder).finish();
}

/// A lone word that means nothing here is most likely meant as a pattern.
void refuseMisspeltPattern(std::string_view init, const Scope& scope)
{
    const std::string word(trim(init));
    if (!isIdentifier(word) || scope.number(word) || scope.shape(word))
        return;
    const std::string suggestion =
        word == "ones" ? " For ones, write 1."
                       : didYouMean(word, {patternNames.begin(), patternNames.end()});
    if (!suggestion.empty())
        throw evaluationError(init, {},
                              "An init is random, normal, zeros or an expression." + suggestion);
}

} // namespace

std::optional<Pattern> findPattern(std::string_view init)
{
    for (std::size_t index = 0; index < patternNames.size(); ++index)
        if (patternNames[index] == trim(init))
            return static_cast<Pattern>(index);
    return std::nullopt;
}

Array generate(std::string_view init, DType dtype, const Shape& shape, std::uint64_t seed,
               const Scope& scope, const ArrayMaker& make)
{
    if (const std::optional<Pattern> pattern = findPattern(init))
        return fromPattern(*pattern, dtype, shape, seed, make);

    const Expression expression = Expression::parse(init);
    refuseMisspeltPattern(init, scope);
    const Elementwise element(expression, scope, shape, {.seed = seed});
    element.requireAffordable();
    ArrayBuilder builder = builderFrom(make, dtype, shape);
    const auto fillBlock = [&](std::size_t first, const Frame& frame) {
        const Column values = element.evaluate(frame);
        if (const auto lane = store(values, dtype, &builder.bytes()[first * itemSize(dtype)]))
            throw Error(
                ErrorKind::Input,
                describeMisfit(fmt::format("Element {} of {}", formatPosition(first + *lane, shape),
                                           quote(init)),
                               laneOf(values, *lane), dtype));
    };
    Tasks(elementCount(shape), element.loops())
        .run([&](std::size_t, std::size_t first, std::size_t count) {
            forEachBlock(shape, first, count, element.uses(), fillBlock);
        });
    return std::move(builder).finish();
}

Names initNames(std::string_view init)
{
    if (findPattern(init))
        return {};
    Names names = Expression::parse(init).names();
    std::erase_if(names.plain, isElementIndex);
    return names;
}

std::uint64_t defaultSeed(std::string_view arrayName)
{
    // 32-bit FNV-1a.
    std::uint32_t hash = 2166136261;
    for (const char byte : arrayName)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619;
    return hash;
}

} // namespace kernelpad::expr
