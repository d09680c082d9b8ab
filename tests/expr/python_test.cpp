#include "helpers.h"

#include <kernelpad/expr/internal/elementwise.h>

#include <fmt/core.h>

using namespace kernelpad;
using namespace kernelpad::expr;
using namespace kernelpad::test;

namespace {

constexpr std::size_t lanes = 12;

/// As in python_values.py.
MapScope makeScope()
{
    std::vector<std::int32_t> k32;
    std::vector<std::uint64_t> u64;
    std::vector<double> f64;
    std::vector<Complex> z;
    for (int j = 0; j < static_cast<int>(lanes); ++j) {
        k32.push_back(j * 37 % 23 - 11);
        u64.push_back(static_cast<std::uint64_t>(j) * 0x9E3779B97F4A7C15);
        f64.push_back((j * 7 % 12 - 5) * 0.375);
        z.emplace_back(j - 4, 0.5 * (j % 3));
    }
    MapScope scope;
    scope.numbers = {{"n", 7}, {"x", -2.5}};
    scope.arrays = {{"k32", Array::of(k32)},
                    {"u64", Array::of(u64)},
                    {"f64", Array::of(f64)},
                    {"z", Array::of(z)}};
    return scope;
}

/// The value as text, or the message of the error after "error: ".
std::string scalarResult(const std::string& text, MapScope& scope, std::size_t index)
{
    scope.numbers["i"] = index;
    try {
        return valueOf(text, scope);
    } catch (const Error& error) {
        return std::string("error: ") + error.what();
    }
}

/// The same text for an integer and the float that equals it.
std::string untyped(const Number& number)
{
    const std::optional<Wide> whole = wholeValue(number);
    return formatNumber(whole ? Number(*whole) : number);
}

bool agrees(const std::string& ours, std::string_view python)
{
    const bool mayOverflow = python.starts_with('?');
    if (ours.starts_with("error"))
        return python == "error" || (mayOverflow && ours.find("128 bits") != std::string::npos);
    if (python == "error")
        return false;
    const Value got = evaluate(Expression::parse(ours), MapScope());
    const Value want = evaluate(Expression::parse(python.substr(mayOverflow ? 1 : 0)), MapScope());
    if (got.index() != want.index() || std::holds_alternative<Wide>(toNumber(got)))
        return got == want;
    const Complex wanted = toComplex(toNumber(want));
    return std::abs(toComplex(toNumber(got)) - wanted) <= 1e-14 * std::abs(wanted);
}

} // namespace

class PythonTest : public QObject {
    Q_OBJECT

    std::vector<std::vector<std::string>> rows_;

private slots:
    void initTestCase()
    {
        rows_ = rowsFromPython("python_values.py");
        QVERIFY(rows_.size() >= 4000);
    }

    void randomExpressionsHavePythonsValues()
    {
        MapScope scope = makeScope();
        std::size_t values = 0;
        for (const auto& row : rows_) {
            if (row[1] == "syntax") {
                VERIFY_ERROR(Input, "can't be read", Expression::parse(row[0]));
                continue;
            }
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const std::string& python = row[lane + 1];
                const std::string ours = scalarResult(row[0], scope, lane);
                QVERIFY2(
                    python == "skip" || agrees(ours, python),
                    fmt::format("{} at i = {}: {} against {}", row[0], lane, ours, python).c_str());
                values += python != "skip" && python != "error" ? 1 : 0;
            }
        }
        QVERIFY(values > 30'000);
    }

    void aBlockHasTheValuesOfItsLanesAlone()
    {
        MapScope scope = makeScope();
        std::size_t compared = 0;
        for (const auto& row : rows_) {
            if (row[1] == "syntax")
                continue;
            Lanes good;
            std::vector<std::string> expected;
            for (std::uint32_t lane = 0; lane < lanes; ++lane) {
                if (const std::string ours = scalarResult(row[0], scope, lane);
                    !ours.starts_with("error")) {
                    good.push_back(lane);
                    expected.push_back(untyped(toNumber(evaluate(Expression::parse(ours), scope))));
                }
            }
            if (good.empty())
                continue;
            const Elementwise element(Expression::parse(row[0]), scope, Shape{lanes});
            const Column block =
                element.evaluate(Frame::ofElements({lanes}, 0, lanes, element.uses()).select(good));
            for (std::size_t at = 0; at < good.size(); ++at, ++compared)
                QCOMPARE(row[0] + " = " + untyped(laneOf(block, at)),
                         row[0] + " = " + expected[at]);
        }
        QVERIFY(compared > 30'000);
    }
};

KERNELPAD_TEST(PythonTest)
#include "python_test.moc"
