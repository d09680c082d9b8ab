// The built-in functions that only compute, on the simulator and on the default device.
//
// A float or half function is held against the reference's double one, and so against the bound of
// the specification itself. Two double results may be twice that apart. Each function is tried as a
// scalar and at one vector width, or with KERNELPAD_LONG_TESTS at all widths.

#include "twins.h"

#include <kernelpad/io/write.h>
#include <kernelpad/protocol/drivers.h>

#include <QRegularExpression>

#include <bit>
#include <cmath>
#include <random>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr std::size_t count = 768; ///< of values, which every width divides

/// An expression in x, y and z of the type T, the small ints n, and u, which is unsigned and as
/// wide as T. A $ stands for the width. r and e are variables of type T and int, for a second
/// result.
struct Function {
    std::string text;
    double ulps = -1; ///< -1 for one whose result is an integer
    /// If the error is bounded relative to this expression, and not to the result.
    std::string scale;
    std::string reference; ///< if the reference has to say it another way
    std::vector<int> widths{2, 3, 4, 8, 16};
    bool hasScalarForm = true;
};

using Functions = std::vector<Function>;

void add(Functions& list, const QString& names, const std::string& arguments, double ulps = -1)
{
    for (const QString& name : names.split(' '))
        list.push_back({name.toStdString() + arguments, ulps});
}

Functions mathFunctions(const std::string& type)
{
    Functions list;
    add(list, "ceil floor rint round trunc fabs logb", "(x)", 0);
    add(list, "cbrt log1p", "(x)", 2);
    add(list, "rsqrt", "(x)", 2);
    add(list, "exp exp2 exp10 expm1 log log2 log10 sqrt", "(x)", 3);
    add(list, "acos acosh asin asinh cos cosh cospi sin sinh sinpi", "(x)", 4);
    add(list, "acospi asinpi atan atanh atanpi tan tanh", "(x)", 5);
    add(list, "tanpi", "(x)", 6);
    add(list, "erf erfc tgamma", "(x)", 16);
    add(list, "fdim fmax fmin fmod maxmag minmag remainder", "(x, y)", 0.5);
    add(list, "hypot", "(x, y)", 4);
    add(list, "atan2 atan2pi", "(x, y)", 6);
    add(list, "pow powr", "(x, y)", 16);
    add(list, "pown rootn", "(x, n)", 16);
    add(list, "ldexp", "(x, n)", 0.5);
    add(list, "fma", "(x, y, z)", type == "half" ? 1 : 0.5);
    add(list, "x+y x-y x*y", "", 0.5);
    add(list, "x/y", "", 2.5);
    add(list, "modf(x,&r) (modf(x,&r),r) frexp(x,&e) remquo(x,y,&e) (fract(x,&r),r)", "", 0.5);
    add(list, "fract(x,&r)", "", 1);
    add(list, "sincos(x,&r) (sincos(x,&r),r)", "", 4);
    add(list, "copysign(x,isnan(y)?(T$)1:y)", "", 0);
    add(list, "(frexp(x,&e),convert_int$(isfinite(x))?e:0)", "");
    add(list, "convert_int$(isfinite(x)&&x!=(T$)0)?ilogb(x):0", "");
    // The specification gives lgamma no bound, and its zeros make a relative one useless.
    list.push_back({"lgamma(x)", 64, "fmax(fabs(lgamma(x)), 1)"});
    add(list, "(lgamma_r(x,&e),convert_int$(isfinite(x)&&x!=rint(x))?e:0)", "");
    return list;
}

Functions commonFunctions(const std::string& type)
{
    Functions list;
    add(list, "degrees radians", "(x)", 2);
    add(list, "sign(x) step(x,y) step((T)0.5f,y) fmax(x,(T)1)", "", 0);
    add(list,
        "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater "
        "isordered isunordered",
        "(x, y)");
    add(list, "isfinite isinf isnan", "(x)");
    add(list, "signbit(isnan(x)?(T$)1:x) isnan(nan(u))", "");
    list.back().reference = "isnan((T$)NAN)";
    list.push_back({"isnormal(x)", -1, "",
                    type == "half"    ? "isfinite(x) && fabs(x) >= 0x1p-14"
                    : type == "float" ? "isfinite(x) && fabs(x) >= 0x1p-126"
                                      : ""});
    // From here on the values are moderate, as these functions promise nothing for others.
    const auto addModerate = [&](const QString& texts, double ulps, const char* scale,
                                 const std::vector<int>& widths = Function().widths) {
        for (QString text : texts.split(' '))
            list.push_back(
                {text.replace(QRegularExpression("\\b([xyz])\\b"), "fmin(fmax(\\1, (T)-9), (T)9)")
                     .toStdString(),
                 ulps, scale, "", widths});
    };
    addModerate("min(x,y) max(x,y) clamp(x,(T)-1,(T)2)", 0, "");
    addModerate("mad(x,y,z) mix(x,y,(T)0.25f)", 4, "(T$)81");
    addModerate("smoothstep((T)-1,(T)2,x)", 16, "(T$)1");
    addModerate("(T$)dot(x,y) (T$)length(x) (T$)distance(x,y)", 8, "(T$)324", {2, 3, 4});
    addModerate("normalize(x+(T)10)", 8, "(T$)1", {2, 3, 4});
    addModerate("cross(x,y)", 4, "(T$)81", {3, 4});
    list.back().hasScalarForm = false;
    if (type == "float")
        addModerate("half_exp(x) half_log(fabs(x)+2) half_sqrt(fabs(x)) native_cos(x)+2 "
                    "half_divide(x,y+10) native_recip(x+10) native_powr(x+10,y)",
                    8192, "");
    // The reference has these only for float and double.
    for (Function& function : list)
        function.reference =
            QString::fromStdString(function.reference.empty() ? function.text : function.reference)
                .remove("half_")
                .remove("native_")
                .replace("divide(", "(1 / (T$)1) * DIVIDE(")
                .replace("recip(", "DIVIDE((T$)1, ")
                .toStdString();
    return list;
}

Functions integerFunctions(const std::string& type)
{
    Functions list;
    add(list, "abs clz popcount", "(x)");
    add(list, "abs_diff add_sat sub_sat hadd rhadd max min mul_hi rotate", "(x, y)");
    add(list, "mad_hi mad_sat bitselect select", "(x, y, z)");
    add(list, "clamp(x,min(y,z),max(y,z)) x>>y x<y x/(T$)((y&(T)63)|(T)1) x%(T$)((y&(T)63)|(T)1)",
        "");
    if (!type.ends_with("long"))
        add(list, "upsample(x,u)", "");
    if (type.ends_with("int"))
        add(list, "mul24(x>>12,y>>22) mad24(x>>12,y>>22,z>>2)", "");
    if (!type.starts_with('u'))
        add(list, "(T$)any(x) (T$)all(x)", "");
    for (const char* text : {"shuffle(x, u)", "shuffle2(x, y, u)"})
        list.push_back({.text = text, .widths = {2, 4, 8, 16}, .hasScalarForm = false});
    return list;
}

Functions conversions(const std::string& type)
{
    const bool isFloat = type == "float" || type == "double" || type == "half";
    const std::array roundings{"", "_rte", "_rtz", "_rtp", "_rtn"};
    Functions list;
    std::size_t turn = type.size();
    for (const char* to : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"})
        for (int i = 0; i < 2; ++i)
            list.push_back({fmt::format("convert_{}${}{}(x)", to, isFloat || i == 0 ? "_sat" : "",
                                        roundings.at(++turn % roundings.size()))});
    for (const char* rounding : roundings) {
        for (const char* to : {"float", "double"})
            list.push_back({fmt::format("convert_{}${}(x)", to, rounding), 0});
        // The reference has no half arithmetic, but it can round to half when it stores.
        list.push_back({fmt::format("convert_half${}(x)", rounding), 0, "",
                        fmt::format("(vstore_half${}(convert_double$(x), 0, (half*)h), "
                                    "vload_half$(0, (half*)h))",
                                    rounding)});
        if (isFloat && type != "half")
            list.push_back(
                {fmt::format("(vstore_half${}(x, 0, (half*)h), vload_half$(0, (half*)h))",
                             rounding),
                 0});
    }
    return list;
}

/// An ordinary value of any size, or now and then a special one.
template <typename T>
T sampleValue(std::mt19937_64& random)
{
    const std::uint64_t kind = random() % 8;
    const double unit = std::ldexp(static_cast<double>(random() >> 11), -52) - 1;
    if constexpr (std::is_integral_v<T>) {
        const std::array<T, 4> edges{0, 1, std::numeric_limits<T>::max(),
                                     std::numeric_limits<T>::min()};
        return kind == 0 ? edges.at(random() % 4)
                         : static_cast<T>(static_cast<std::int64_t>(random()) >>
                                          (kind < 4 ? 0 : random() % 64));
    } else if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, Half>) {
        const std::array specials{0.0, -0.0, 1.0,      -1.0,      0.5,
                                  2.5, -3.0, HUGE_VAL, -HUGE_VAL, std::nan("")};
        const int range = sizeof(T) == 2 ? 24 : sizeof(T) == 4 ? 140 : 1060;
        return static_cast<T>(
            kind == 0   ? specials.at(random() % specials.size())
            : kind == 1 ? std::ldexp(unit, static_cast<int>(random() % (2 * range)) - range)
            : kind < 5  ? unit
                        : unit * std::pow(10.0, static_cast<double>(kind) - 4));
    } else {
        return {};
    }
}

Array sampleOf(DType dtype, std::mt19937_64& random)
{
    ArrayBuilder builder(dtype, {count});
    visitDType(dtype, [&]<typename T>(T) {
        for (T& value : std::span(reinterpret_cast<T*>(builder.bytes().data()), count))
            value = sampleValue<T>(random);
    });
    return std::move(builder).finish();
}

/// One function at one width, which fills one row of the results.
struct Row {
    const Function* function;
    int width;
};

/// `computed` is the type that T is in the program; the values in the arrays are of type `stored`.
std::string programFor(const std::vector<Row>& rows, const std::string& stored,
                       std::string computed, bool isReference)
{
    const std::string bits = computed == "half"     ? "short"
                             : computed == "float"  ? "int"
                             : computed == "double" ? "long"
                                                    : computed.substr(computed[0] == 'u' ? 1 : 0);
    QString text = isReference ? "" : "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    text += QString::fromStdString(
        fmt::format("#define DIVIDE(a, b) ((a) / (b))\n"
                    "kernel void f(global {0} *a, global {0} *b, global {0} *c, global long *d, "
                    "global long *out, "
                    "global double *scale) {{ size_t i = get_global_id(0); ushort h[16];\n",
                    stored));
    for (std::size_t k = 0; k < rows.size(); ++k) {
        const auto& [function, width] = rows[k];
        const auto load = [&](const char* array, bool isHalf = false) {
            return isHalf       ? fmt::format("vload_half$(i, {})", array)
                   : width == 1 ? fmt::format("{}[i]", array)
                                : fmt::format("vload$(i, {})", array);
        };
        const auto store = [&](const std::string& value, const char* array) {
            return width == 1 ? fmt::format("{}[{} + i] = {};", array, k * count, value)
                              : fmt::format("vstore$({}, i, {} + {});", value, array, k * count);
        };
        const std::string& value =
            isReference && !function->reference.empty() ? function->reference : function->text;
        const bool isHalf = stored == "half";
        text +=
            QString::fromStdString(
                fmt::format(
                    "if (i < {}) {{ T$ r, x = convert_T$({}), y = convert_T$({}), z = "
                    "convert_T$({});"
                    "u{bits}$ u = convert_u{bits}$({d}); int$ e, n = convert_int$({d} % 12); {} {} "
                    "}}\n",
                    count / static_cast<std::size_t>(width), load("a", isHalf), load("b", isHalf),
                    load("c", isHalf),
                    store(fmt::format(fmt::runtime(function->ulps < 0
                                                       ? "convert_long$(({}))"
                                                       : "as_long$(convert_double$(({})))"),
                                      value),
                          "out"),
                    store(isReference && !function->scale.empty() ? function->scale : "(double$)0",
                          "scale"),
                    fmt::arg("bits", bits), fmt::arg("d", load("d"))))
                .replace(QRegularExpression("(\\b|(?<=_))T\\b"), computed.c_str())
                .replace('$', width == 1 ? "" : QString::number(width));
    }
    return text.toStdString() + "}";
}

/// In units of the last place of `dtype`, at the size of `scale`.
double errorOf(double value, double reference, double scale, DType dtype)
{
    const auto [digits, least, most] = dtype == DType::Float16   ? std::tuple(10, -14, 16)
                                       : dtype == DType::Float32 ? std::tuple(23, -126, 128)
                                                                 : std::tuple(52, -1022, 1024);
    const double limit = std::ldexp(1.0, most);
    if (value == reference || (std::isnan(value) && std::isnan(reference)))
        return 0;
    value = std::clamp(value, -limit, limit);
    reference = std::clamp(reference, -limit, limit);
    const int exponent = std::clamp(std::ilogb(scale != 0 ? scale : reference), least, most - 1);
    const double error = std::abs(value - reference) / std::ldexp(1.0, exponent - digits);
    return std::isnan(error) ? HUGE_VAL : error;
}

} // namespace

class FunctionsTest : public QObject {
    Q_OBJECT

    Twins twins_;

    /// A line for each function and width with a result that is too far off.
    std::string differences(const Functions& functions, DType dtype, bool widens)
    {
        std::vector<Row> rows;
        std::size_t turn = static_cast<std::size_t>(dtype);
        for (const Function& function : functions) {
            if (function.hasScalarForm)
                rows.push_back({&function, 1});
            ++turn;
            for (std::size_t i = 0; i < function.widths.size(); ++i)
                if (i == turn % function.widths.size() ||
                    qEnvironmentVariableIsSet("KERNELPAD_LONG_TESTS"))
                    rows.push_back({&function, function.widths[i]});
        }
        std::mt19937_64 random(static_cast<std::uint64_t>(dtype));
        std::map<std::string, Array> inputs;
        std::string cells;
        for (const std::string name : {"a", "b", "c", "d"}) {
            inputs.emplace(name, sampleOf(name == "d" ? DType::Int64 : dtype, random));
            io::writeArrays(twins_.real.folder / (name + ".npy"), {{name, inputs.at(name)}}, {});
            cells += fmt::format("arrays.{0}.file = '{0}.npy'\n", name);
        }
        // A driver's time to compile grows much faster than the kernel.
        constexpr std::ptrdiff_t batch = 32;
        std::string text;
        for (auto first = rows.begin(); first != rows.end();) {
            const auto end = first + std::min(batch, rows.end() - first);
            text += differencesIn({std::exchange(first, end), end}, dtype, widens, cells, inputs);
        }
        return text;
    }

    std::string differencesIn(const std::vector<Row>& rows, DType dtype, bool widens,
                              std::string cells, const std::map<std::string, Array>& inputs)
    {
        const std::string type(openClName(dtype));
        cells +=
            fmt::format("arrays.out = {{ dtype = 'int64', shape = [{0}], init = 'zeros' }}\n"
                        "arrays.scale = {{ dtype = 'float64', shape = [{0}], init = 'zeros' }}\n"
                        "steps = [{{ kernel = 'f', global = [{1}], local = [1] }}]",
                        rows.size() * count, count);
        const std::string wide = widens ? "double" : type == "half" ? "float" : type;
        std::string text =
            twins_.run(Worker::notebookOf(programFor(rows, type, type, false), cells),
                       Worker::notebookOf(programFor(rows, type, wide, true), cells));
        for (std::size_t k = 0; k < rows.size() && twins_.real.outcome.report.ran &&
                                twins_.simulated.outcome.report.ran;
             ++k)
            text += differenceIn(k, rows[k], dtype, inputs);
        return text;
    }

    std::string differenceIn(std::size_t k, const Row& row, DType dtype,
                             const std::map<std::string, Array>& inputs) const
    {
        const auto result = [](const Worker& worker, const char* name) -> const Array& {
            return findNamed(worker.outcome.report.arrays, name)->after->array;
        };
        const auto ours = result(twins_.simulated, "out").values<std::int64_t>().subspan(k * count);
        const auto theirs = result(twins_.real, "out").values<std::int64_t>().subspan(k * count);
        const auto scales = result(twins_.real, "scale").values<double>().subspan(k * count);
        const double bound =
            row.function->ulps * (dtype == DType::Float64 && row.function->ulps > 0.5 ? 2 : 1);
        for (std::size_t i = 0; i < count; ++i) {
            const auto value = std::bit_cast<double>(ours[i]);
            const auto reference = std::bit_cast<double>(theirs[i]);
            if (bound < 0 ? ours[i] != theirs[i]
                          : errorOf(value, reference, scales[i],
                                    bound == 0 ? DType::Float64 : dtype) > bound)
                return fmt::format(
                    "{} at width {}, x = {}, y = {}, z = {}, n = {}: {}\n", row.function->text,
                    row.width, formatElement(inputs.at("a"), i), formatElement(inputs.at("b"), i),
                    formatElement(inputs.at("c"), i), inputs.at("d").values<std::int64_t>()[i] % 12,
                    bound < 0 ? fmt::format("{}, not {}", ours[i], theirs[i])
                              : fmt::format("{}, not {}", value, reference));
        }
        return {};
    }

    static void addTypes(bool floats, bool integers)
    {
        QTest::addColumn<int>("dtype");
        for (const DType dtype : allDTypes)
            if (dtype != DType::Bool && !isComplex(dtype) && (isInteger(dtype) ? integers : floats))
                QTest::newRow(std::string(openClName(dtype)).c_str()) << static_cast<int>(dtype);
    }

    void compare(Functions (*functionsFor)(const std::string&), bool widens)
    {
        QFETCH(const int, dtype);
        const std::string text =
            differences(functionsFor(QTest::currentDataTag()), static_cast<DType>(dtype), widens);
        for (const QString& line : QString::fromStdString(text).split('\n', Qt::SkipEmptyParts))
            qInfo("%s", qPrintable(line));
        QVERIFY(text.empty());
    }

private slots:
    /// PoCL is the reference here, and with AVX-512 it miscompiles these kernels.
    void initTestCase()
    {
        for (const auto& [variable, value] : poclWithoutAvx512())
            qputenv(variable, value);
    }

    void mathAgrees_data() { addTypes(true, false); }
    void mathAgrees() { compare(mathFunctions, true); }
    void commonGeometricAndRelationalFunctionsAgree_data() { addTypes(true, false); }
    void commonGeometricAndRelationalFunctionsAgree() { compare(commonFunctions, true); }
    void integerFunctionsAgree_data() { addTypes(false, true); }
    void integerFunctionsAgree() { compare(integerFunctions, false); }
    void conversionsAgree_data() { addTypes(true, true); }
    void conversionsAgree() { compare(conversions, false); }

    void aResultThatIsTooFarOffIsCaught()
    {
        const Functions functions{{"x", 2, "", "x * (1 + 0x1p-21)"},
                                  {"x", 9, "", "x * (1 + 0x1p-21)"},
                                  {"n", -1, "", "n + 1"}};
        QCOMPARE(std::ranges::count(differences(functions, DType::Float32, true), '\n'), 4);
    }
};

KERNELPAD_TEST(FunctionsTest)
#include "functions_test.moc"
