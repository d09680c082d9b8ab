#include "helpers.h"

#include <kernelpad/expr/syntax.h>

#include <random>

using namespace kernelpad;
using namespace kernelpad::expr;
using namespace kernelpad::test;

namespace {

std::string times(std::size_t count, std::string_view part)
{
    std::string text;
    while (count-- > 0)
        text += part;
    return text;
}

} // namespace

class ParseTest : public QObject {
    Q_OBJECT

private slots:
    void literalsAreReadAsPythonReadsThem()
    {
        for (const auto& [text, value] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"1_000", "1000"},
                 {"0x_fF", "255"},
                 {"0xe+1", "15"},
                 {"0b101", "5"},
                 {"0o17", "15"},
                 {"00", "0"},
                 {"1.", "1.0"},
                 {".5E-1", "0.05"},
                 {"01.5", "1.5"},
                 {"1_0.2_5e+1", "102.5"},
                 {"2J", "(0.0+2.0j)"},
                 {"0xFFFFFFFFFFFFFFFF", "18446744073709551615"},
                 {" True\n+\tFalse ", "1"}})
            QCOMPARE(valueOf(text), value);
    }

    void mistakesAreExplained()
    {
        for (const auto& mistake : std::initializer_list<std::pair<const char*, const char*>>{
                 {" ", "is empty"},
                 {"2 +* 3", "column 4. There is \"*\" where it needs a number"},
                 {"2 +", "column 4. It ends where"},
                 {"1 +\n  n m", "line 2, column 5. There is \"m\" where it needs an operator"},
                 {"(1 + 2", "closing )"},
                 {"a[1", "closing ]"},
                 {"1 if x", "'else'"},
                 {"2^10", "write 2**n"},
                 {"a && b", "column 3. Write 'and'"},
                 {"a || b", "'or'"},
                 {"!a", "'not'"},
                 {"a ? 1 : 2", "x if condition else y"},
                 {"1.0f", "no suffix"},
                 {"10ul", "no suffix"},
                 {"2n", "2 * n"},
                 {"1,5", "write 1.5"},
                 {"(1,5) * 2", "write 1.5"},
                 {"n = 5", "write =="},
                 {"n;", "semicolon"},
                 {"(float)n", "cast"},
                 {"2 × n", "ASCII"},
                 {"1__0", "not a number"},
                 {"1.2.3", "not a number"},
                 {"0x", "not a number"},
                 {"010", "starts with a zero"},
                 {"1e999", "range of a float64"},
                 {"18446744073709551616", "doesn't fit 64 bits"},
                 {"sqr(2)", "Did you mean 'sqrt'"},
                 {"np.sqrt(2)", "no prefix"},
                 {"sin(1, 2)", "takes one argument"},
                 {"rand(3)", "takes no arguments"},
                 {"a[1][2]", "A[i, j]"},
                 {"a[1:2]", "no slices"},
                 {"a[i].before", "a.before[i]"},
                 {"(a + b).size", "name of an array"},
                 {"a.shape[k]", "plain number"},
                 {"sum([k for k in range(3)])", "no square brackets"},
                 {"sum(x for x in a)", "range(...)"},
                 {"sum(k for k in range(1, 2, 3, 4))", "is given 4"},
                 {"abs(k for k in range(3))", "doesn't take a 'for'"},
                 {"k for k in range(3)", "directly inside sum()"}})
            VERIFY_ERROR(Input, mistake.second, Expression::parse(mistake.first));
    }

    void namesAreToldApartByUse()
    {
        const Names names =
            Expression::parse("n + a[0] * b.size + len(c) + d.before[k] + device.compute_units + "
                              "e.shape[1] + sum(m * j for j in range(j0) for m in range(j, m))")
                .names();
        using Set = std::set<std::string>;
        QVERIFY(names.plain == (Set{"a", "device.compute_units", "j0", "k", "m", "n"}));
        QVERIFY(names.facts == (Set{"b", "c", "e"}));
        QVERIFY(names.before == Set{"d"});
        QVERIFY(Expression::parse("sum(k for k in range(3))").names() == Names{.variables = {"k"}});
    }

    void theTreeKeepsWhatAnExportNeeds()
    {
        const Expression expression =
            Expression::parse("rand() if 0 < a.before[i] < 1 else rand()");
        const Node& root = expression.root();
        QCOMPARE(root.kind, Node::Kind::Conditional);
        QCOMPARE(root.operands[0].kind, Node::Kind::And);
        const Node& element = root.operands[0].operands[1].operands[0];
        QVERIFY(element.kind == Node::Kind::Index && element.name == "a" && element.before);
        QCOMPARE(formatValue(root.operands[1].value) + formatValue(root.operands[2].value), "01");
    }

    void expressionsAtTheLimitsWork()
    {
        QCOMPARE(valueOf(times(maxNesting, "(") + "1" + times(maxNesting, ")")), "1");
        QCOMPARE(valueOf("1" + times(maxChain, "+1")), "501");
        QCOMPARE(valueOf("sum(k" + times(maxChain - 1, "+k") + " for k in range(3))"), "1500");
        QCOMPARE(valueOf("sum(1" + times(maxLoopNesting, " for k in range(2)") + ")"), "65536");
    }

    void expressionsPastTheLimitsAreRefused()
    {
        for (const char* opening : {"(", "-", "not ", "2**", "abs(", "a[", "1 if 1 else "})
            VERIFY_ERROR(Input, "More than 100 parts", valueOf(times(800, opening) + "1"));
        for (const char* link : {"+1", " or 1", "<1", ".real"})
            VERIFY_ERROR(Input, "More than 500 operations", valueOf("x" + times(1500, link)));
        VERIFY_ERROR(Input, "More than 500 operations", valueOf("min(1" + times(900, ",1") + ")"));
        VERIFY_ERROR(Input, "More than 500 operations",
                     valueOf("sum(1 for k in range(1)" + times(1500, " if k") + ")"));
        VERIFY_ERROR(Input, "the limit is 10,000", valueOf(times(1'000'000, "(")));
        VERIFY_ERROR(Input, "chained comparisons",
                     valueOf(times(60, "0<(") + "1" + times(60, ")<2")));
        VERIFY_ERROR(Input, "More than 16 loops",
                     valueOf("sum(1" + times(17, " for k in range(1)") + ")"));
    }

    void anyJumbleOfTokensGivesAValueOrAnError()
    {
        const std::vector<std::string> tokens{"(",
                                              ")",
                                              "[",
                                              "]",
                                              ",",
                                              ".",
                                              "1",
                                              "2.5",
                                              "1j",
                                              "a",
                                              "n",
                                              "k",
                                              "+",
                                              "-",
                                              "**",
                                              "//",
                                              "<",
                                              " if ",
                                              " or ",
                                              " else ",
                                              "not ",
                                              "sum(",
                                              "min(",
                                              "rand()",
                                              ".before",
                                              "len(",
                                              ".size",
                                              ".shape",
                                              "\xff",
                                              "é",
                                              " for k in range(",
                                              ".real",
                                              "clamp(",
                                              std::string(1, '\0')};
        MapScope scope;
        scope.numbers["n"] = 3;
        scope.arrays["a"] = Array::of<float>({1, 2, 3, 4}, {2, 2});
        std::mt19937 random(1);
        int values = 0;
        for (int trial = 0; trial < 30'000; ++trial) {
            std::string text;
            for (auto count = 1 + random() % 8; count > 0; --count)
                text += tokens[random() % tokens.size()];
            const std::optional<Error> error = errorFrom([&] { valueOf(text, scope); });
            QVERIFY2(!error || error->kind() == ErrorKind::Input, text.c_str());
            values += error ? 0 : 1;
        }
        QVERIFY(values > 300);
    }
};

KERNELPAD_TEST(ParseTest)
#include "parse_test.moc"
