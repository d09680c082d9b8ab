// Both sides of the default tolerance, with random expressions that the device computes in float32.

#include "support/worker.h"

#include <fmt/format.h>

#include <random>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr int formulasInRun = 16;
constexpr int elements = 4000;

/// Makes formulas of the arrays a, b and c that are both OpenCL C and expressions of a check.
class Formulas {
public:
    explicit Formulas(unsigned seed) : random_(seed) {}

    /// Each of the three has an array of its own in front, so that none can cancel another.
    std::array<std::string, 3> terms()
    {
        std::array<std::string, 3> made;
        for (std::size_t i = 0; i < made.size(); ++i) {
            const std::string factor = formula(3);
            made.at(i) = fmt::format("{} * {}", "abc"[i], factor);
        }
        return made;
    }

    std::size_t below(std::size_t count) { return random_() % count; }

private:
    std::string formula(int depth)
    {
        static const std::vector<std::string> leaves{"a", "b", "c", "a", "b", "c", "0.3", "7.1"};
        static const std::vector<std::string> forms{"({} + {})",         "({} - 0.9 * {})",
                                                    "({} * {})",         "({} / (0.1 + fabs({})))",
                                                    "sqrt(fabs({}))",    "sin({})",
                                                    "cos({})",           "exp(2 * tanh({}))",
                                                    "log(2 + fabs({}))", "atan2({}, 1 + fabs({}))",
                                                    "hypot({}, {})",     "max({}, {})"};
        if (depth == 0 || below(5) == 0)
            return leaves[below(leaves.size())];
        const std::string& form = forms[below(forms.size())];
        const std::string first = formula(depth - 1);
        return fmt::format(fmt::runtime(form), first, formula(depth - 1));
    }

    std::mt19937 random_;
};

std::string inFloat(const std::string& formula)
{
    return QString::fromStdString(formula)
        .replace(QRegularExpression(R"((\d\.\d+))"), "\\1f")
        .toStdString();
}

} // namespace

class ToleranceTest : public QObject {
    Q_OBJECT

    Worker worker_;

private slots:
    void rightResultsPassAndWrongOnesFail_data()
    {
        QTest::addColumn<QString>("values"); // of a number U from 0 to 1
        QTest::addColumn<unsigned>("seed");
        const int rounds = std::max(qEnvironmentVariableIntValue("TOLERANCE_ROUNDS"), 1);
        unsigned seed = 0;
        for (int round = 0; round < rounds; ++round)
            for (const char* values : {"U", "4 * U - 2", "1 + U", "10 ** (8 * U - 4)",
                                       "10 ** (12 * U - 9) * (-1 if rand() < 0.5 else 1)"})
                QTest::addRow("%s, round %d", values, round) << values << ++seed;
    }

    /// For each formula: the right result, one with a term 1 % too large, and one that is 1 % too
    /// large for the twentieth of the elements whose inputs are the least.
    void rightResultsPassAndWrongOnesFail()
    {
        QFETCH(const QString, values);
        QFETCH(const unsigned, seed);
        std::string cells = fmt::format("steps = [{{ kernel = 'k', global = {} }}]\n", elements);
        for (const char* name : {"a", "b", "c"})
            cells += fmt::format(
                "arrays.{} = {{ shape = {}, seed = {}, init = '{}' }}\n", name, elements,
                1000 * seed + name[0],
                QString(values)
                    .replace("U", "(0.05 * rand() if i % 20 == 0 else 0.05 + 0.95 * rand())")
                    .toStdString());
        cells += fmt::format("arrays.out.shape = [{}, {}]\n", 3 * formulasInRun, elements);

        Formulas formulas(seed);
        std::string body;
        std::vector<std::string> expected;
        for (int row = 0; row < 3 * formulasInRun; row += 3) {
            std::array<std::string, 3> terms = formulas.terms();
            expected.push_back(fmt::format("{} + {} - {}", terms[0], terms[1], terms[2]));
            terms.at(formulas.below(3)) += " * 1.01";
            const std::string wrong = fmt::format("{} + {} - {}", terms[0], terms[1], terms[2]);
            body += fmt::format("OUT({0}) = {1};\nOUT({0} + 1) = {2};\n"
                                "OUT({0} + 2) = OUT({0}) * (i % 20 == 0 ? 1.01f : 1);\n",
                                row, inFloat(expected.back()), inFloat(wrong));
            for (int kind = 0; kind < 3; ++kind)
                cells += fmt::format(
                    "[[checks]]\narray = 'out'\nwhere = 'i0 == {}'\nequals = '{}'\n", row + kind,
                    QString::fromStdString(expected.back())
                        .replace(QRegularExpression(R"(\b([abc])\b)"), "\\1[i1]")
                        .toStdString());
        }
        const std::string said = worker_.run(
            fmt::format("#define OUT(row) out[(row) * {} + i]\n"
                        "kernel void k(global const float* A, global const float* B, "
                        "global const float* C, global float* out)\n{{\n"
                        "int i = get_global_id(0);\nfloat a = A[i], b = B[i], c = C[i];\n{}}}",
                        elements, body),
            QString::fromStdString(cells)
                .replace("global = ", "args = { A = 'a', B = 'b', C = 'c' }, global = ")
                .toStdString());

        const std::vector<CheckResult>& checks = worker_.outcome.report.checks;
        QVERIFY2(checks.size() == 3 * expected.size(), said.c_str());
        for (const CheckResult& check : checks) {
            const std::size_t kind = check.index % 3;
            const std::string about =
                fmt::format("{} ({}): {}", expected[check.index / 3], kind, check.message);
            QVERIFY2(check.outcome.passed == (kind == 0), about.c_str());
            QVERIFY2(kind != 2 || check.outcome.mismatches <= elements / 20, about.c_str());
        }
    }
};

KERNELPAD_TEST(ToleranceTest)
#include "tolerance_test.moc"
