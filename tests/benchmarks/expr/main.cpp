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
#include <numeric>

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
        const char* const noise = "(i * i % 1_000_003 * 7919 % 2001 - 1000) / 999";
        scope_.arrays["A"] = generate(noise, DType::Float32, {side, side}, 0, scope_);
        scope_.arrays["x"] = generate(noise, DType::Float32, {1'000'000}, 0, scope_);
        scope_.arrays["c"] = generate("i % 7", DType::Int32, {1'000'000}, 0, scope_);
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
        verdict(equals, generate(equals, DType::Float32, shape, 0, scope_), equals, peer);
    }

    /// The results are added up in float32, as a kernel does, so some need a check's second pass.
    void products()
    {
        const std::span<const float> a = scope_.arrays["A"].values<float>();
        std::vector<float> plain(a.size());
        std::vector<float> transposed(a.size());
        for (std::size_t row = 0; row < a.size(); row += side) {
            for (std::size_t k = 0; k < side; ++k)
                for (std::size_t column = 0; column < side; ++column)
                    plain[row + column] += a[row + k] * a[k * side + column];
            for (std::size_t column = 0; column < side; ++column)
                transposed[row + column] =
                    std::inner_product(&a[row], &a[row] + side, &a[column * side], 0.0F);
        }
        const Array got = Array::of(plain).reshaped({side, side});
        const char* const product = "sum(A[i0, k] * A[k, i1] for k in range(1024))";
        const char* const peer = "np.allclose(*[np.einsum('ik,kj', A, A)] * 2)";
        verdict("1024 product, right", got, product, peer);
        verdict("1024 product, flat indices", got,
                "sum(A[i // 1024 * 1024 + k] * A[k * 1024 + i % 1024] for k in range(1024))", peer);
        const Array other = Array::of(transposed).reshaped({side, side});
        verdict("1024 product, wrong", other, product, "np.allclose(np.einsum('ik,kj', A, A), A)");
        const char* const byRows = "sum(A[i0, k] * A[i1, k] for k in range(1024))";
        verdict("1024 product, transposed, right", other, byRows,
                "np.allclose(*[np.einsum('ik,jk', A, A)] * 2)");
        verdict("1024 product, transposed, wrong", got, byRows,
                "np.allclose(np.einsum('ik,jk', A, A), A)");
    }

    void prefixSums()
    {
        const auto scanned = [&]<typename T>(const char* name, T) {
            const std::span<const T> values = scope_.arrays[name].values<T>();
            std::vector<T> sums(values.size());
            std::partial_sum(values.begin(), values.end(), sums.begin());
            return Array::of(sums);
        };
        verdict("prefix sums of a million integers", scanned("c", std::int32_t{}),
                "sum(c[k] for k in range(i + 1))", "np.array_equal(*[np.cumsum(c)] * 2)");
        verdict("prefix sums of a million floats, right", scanned("x", float{}),
                "sum(x[k] for k in range(i + 1))", "np.allclose(*[np.cumsum(x, dtype='f8')] * 2)");
        verdict("prefix sums of a million floats, wrong", scanned("x", float{}),
                "sum(x[k] for k in range(i))", "np.allclose(np.cumsum(x, dtype='f8'), x)");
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
    static constexpr std::size_t side = 1024;

    void verdict(const std::string& name, const Array& got, const char* equals, const char* peer)
    {
        scope_.arrays["got"] = got;
        bool passed = false;
        const double seconds = bestSeconds(
            [&] { passed = checkArray("got", Expression::parse(equals), {}, {}, scope_).passed; });
        report("check " + name, seconds, passed ? 1 : 0, peer);
    }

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
    benchmark.check("sum(M[i, k] * x[k] for k in range(2000))", {2000},
                    "np.allclose(*[np.einsum('ik,k', M, x[:2000], dtype='f8')] * 2)");
    benchmark.check("sum(a[i + k] for k in range(3))", {Benchmark::count - 2},
                    "np.allclose(*[a[:-2] + a[1:-1] + a[2:]] * 2)");
    benchmark.products();
    benchmark.prefixSums();
    return benchmark.allAgree() ? 0 : 1;
}
