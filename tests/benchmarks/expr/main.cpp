// Times expressions beside NumPy, whose results must agree. Run it from the project's root.

#include <kernelpad/expr/check.h>
#include <kernelpad/expr/evaluate.h>
#include <kernelpad/expr/generate.h>
#include <kernelpad/model/basics/units.h>

#include <QProcess>
#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <functional>

using namespace kernelpad;
using namespace kernelpad::expr;

namespace {

/// Processor time, summed over threads: NumPy uses one, and other programs disturb it less.
double bestSeconds(const std::function<void()>& work)
{
    double best = HUGE_VAL;
    for (int repeat = 0; repeat < 5; ++repeat) {
        const std::clock_t start = std::clock();
        work();
        best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return best;
}

class Benchmark {
public:
    Benchmark()
    {
        const char* const ramp = "(i * 7919 % 1001 - 500) / 64";
        scope_.numbers["n"] = count;
        scope_.arrays["a"] = generate(ramp, DType::Float32, {count}, 0, scope_);
        scope_.arrays["A"] = generate(ramp, DType::Float32, {512, 512}, 0, scope_);
        scope_.arrays["M"] = scope_.arrays["a"].reshaped({2000, 2000});
    }

    void hello()
    {
        bool passed = false;
        const double seconds = bestSeconds([&] {
            MapScope scope;
            const Array before = generate("random", DType::Float32, {50'000}, 1, scope);
            std::vector<float> after(before.size());
            std::ranges::transform(before.values<float>(), after.begin(),
                                   [](float x) { return x + x; });
            scope.arraysBefore["a"] = before;
            scope.arrays["a"] = Array::of(after);
            passed = checkArray("a", Expression::parse("2 * a.before"), {}, {}, scope).passed;
        });
        report("50,000 randoms and the hello check", seconds, passed ? 1 : 0, "hello()");
    }

    void init(const char* text, const Shape& shape, const char* peer)
    {
        MapScope result;
        const double seconds = bestSeconds(
            [&] { result.arrays["r"] = generate(text, DType::Float32, shape, 0, scope_); });
        report(text, seconds, toDouble(evaluate(Expression::parse("sum(r)"), result), text), peer);
    }

    void value(const char* text, const char* peer)
    {
        Value result;
        const double seconds =
            bestSeconds([&] { result = evaluate(Expression::parse(text), scope_); });
        report(text, seconds, toDouble(result, text), peer);
    }

    void check(const char* equals, const Shape& shape, const char* peer)
    {
        scope_.arrays["got"] = generate(equals, DType::Float32, shape, 0, scope_);
        bool passed = false;
        const double seconds = bestSeconds(
            [&] { passed = checkArray("got", Expression::parse(equals), {}, {}, scope_).passed; });
        report(std::string("check ") + equals, seconds, passed ? 1 : 0, peer);
    }

    void launchSize()
    {
        const Expression size = Expression::parse("roundup(n - 1, 64)");
        std::size_t total = 0;
        const double seconds = bestSeconds([&] {
            total = 0;
            for (int launch = 0; launch < 10'000; ++launch)
                total += toSize(evaluate(size, scope_), "The size");
        });
        report("10,000 times " + size.text(), seconds, static_cast<double>(total),
               "[-((1 - n) // 64) * 64 for _ in range(10_000)]");
    }

    bool allAgree() const { return allAgree_; }

    static constexpr std::size_t count = 4'000'000;

private:
    void report(std::string_view name, double seconds, double sum, const char* peer)
    {
        QProcess python;
        python.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        python.start("/usr/bin/python3", {"tests/benchmarks/expr/numpy_peer.py", peer});
        python.waitForFinished(-1);
        const QByteArrayList fields = python.readAllStandardOutput().trimmed().split(' ');
        const double peerSeconds = fields.front().toDouble();
        const bool agrees =
            fields.size() == 2 && std::abs(fields.back().toDouble() - sum) <= 1e-5 * std::abs(sum);
        allAgree_ = allAgree_ && agrees;
        fmt::print("{:<58} {:>8}   NumPy {:>8}   {:5.2f} times its time{}\n", name,
                   formatDuration(seconds), formatDuration(peerSeconds), seconds / peerSeconds,
                   agrees ? "" : "   RESULTS DIFFER");
    }

    MapScope scope_;
    bool allAgree_ = true;
};

} // namespace

int main()
{
    Benchmark benchmark;
    const Shape flat{Benchmark::count};
    benchmark.hello();
    benchmark.launchSize();
    benchmark.init("sin(i * 0.001) + 1", flat, "np.float32(np.sin(np.arange(n) * 0.001) + 1)");
    benchmark.init("a if a > 0 else 0", flat, "np.where(a > 0, a, 0)");
    benchmark.init("max(a, 0)", flat, "np.maximum(a, 0)");
    benchmark.init("(i * 0x9E3779B97F4A7C15 & 2**64 - 1) >> 40", flat,
                   "np.float32(np.arange(n, dtype='u8') * np.uint64(0x9E3779B97F4A7C15) >> 40)");
    benchmark.init("M - min(M[i0, k] for k in range(2000))", {2000, 2000},
                   "M - M.min(axis=1, keepdims=True)");
    benchmark.value("sum(a * a)", "np.sum(a * a, dtype='f8')");
    benchmark.check("2 * a + 1", flat, "np.allclose(a, 1 * a + 0)");
    benchmark.check("sum(A[i0, k] * A[k, i1] for k in range(512))", {512, 512},
                    "np.allclose(*[np.einsum('ik,kj', A, A)] * 2)");
    return benchmark.allAgree() ? 0 : 1;
}
