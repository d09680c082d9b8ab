#include <kernelpad/ui/editor/vocabulary.h>

#include <QByteArrayList>

#include <algorithm>
#include <set>

namespace kernelpad::ui {
namespace {

constexpr const char* keywords =
    "break case continue default do else enum false for goto if return "
    "sizeof struct switch true typedef union while";

constexpr const char* types =
    "$T bool half half$N signed unsigned void size_t ptrdiff_t intptr_t uintptr_t event_t "
    "sampler_t "
    "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t "
    "cl_mem_fence_flags";

constexpr const char* qualifiers =
    "kernel global local constant private read_only write_only read_write __kernel __global "
    "__local "
    "__constant __private __read_only __write_only __read_write const volatile restrict static "
    "extern inline __attribute__ reqd_work_group_size work_group_size_hint vec_type_hint aligned "
    "packed";

constexpr const char* constants =
    "CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE CLK_NORMALIZED_COORDS_TRUE "
    "CLK_NORMALIZED_COORDS_FALSE "
    "CLK_ADDRESS_NONE CLK_ADDRESS_CLAMP CLK_ADDRESS_CLAMP_TO_EDGE CLK_ADDRESS_REPEAT "
    "CLK_ADDRESS_MIRRORED_REPEAT CLK_FILTER_NEAREST CLK_FILTER_LINEAR MAXFLOAT HUGE_VAL HUGE_VALF "
    "INFINITY NAN FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON CHAR_BIT CHAR_MAX "
    "CHAR_MIN "
    "UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX "
    "M_E$F M_LOG2E$F M_LOG10E$F M_LN2$F M_LN10$F M_PI$F M_PI_2$F M_PI_4$F M_1_PI$F M_2_PI$F "
    "M_2_SQRTPI$F M_SQRT2$F M_SQRT1_2$F __OPENCL_VERSION__ __OPENCL_C_VERSION__ __ENDIAN_LITTLE__ "
    "__IMAGE_SUPPORT__ __FAST_RELAXED_MATH__ __FILE__ __LINE__";

QByteArrayList numberTypes()
{
    QByteArrayList names;
    for (const QByteArray& scalar :
         QByteArray("char uchar short ushort int uint long ulong float double").split(' '))
        for (const char* size : {"", "2", "3", "4", "8", "16"})
            names << scalar + size;
    return names;
}

/// Each entry once for every value of the placeholders in it.
QByteArrayList expand(QByteArrayList entries)
{
    const std::pair<const char*, QByteArrayList> placeholders[] = {
        {"$T", numberTypes()},
        {"$N", {"2", "3", "4", "8", "16"}},
        {"$R", {"", "_rte", "_rtz", "_rtp", "_rtn"}},
        {"$S", {"", "_sat"}},
        {"$F", {"", "_F"}}};
    for (const auto& [placeholder, values] : placeholders) {
        QByteArrayList expanded;
        for (const QByteArray& entry : entries)
            for (const QByteArray& value :
                 entry.contains(placeholder) ? values : QByteArrayList{""})
                expanded << QByteArray(entry).replace(placeholder, value);
        entries = expanded;
    }
    return entries;
}

Word readFunction(const std::string& line)
{
    const std::size_t bracket = line.find('(');
    const std::size_t start = line.rfind(' ', bracket) + 1;
    const std::size_t colon = line.find(" : ");
    return {line.substr(start, bracket - start), WordKind::Function, line.substr(0, colon),
            line.substr(colon + 3)};
}

std::vector<Word> readVocabulary()
{
    std::vector<Word> words;
    for (const auto& [kind, names] : {std::pair{WordKind::Keyword, keywords},
                                      {WordKind::Type, types},
                                      {WordKind::Qualifier, qualifiers},
                                      {WordKind::Constant, constants}})
        for (const QByteArray& name : expand(QByteArray(names).split(' ')))
            words.push_back({name.toStdString(), kind});
    QByteArray table(functionTable().data(), std::ssize(functionTable()));
    for (const QByteArray& line : expand(table.replace("\n    ", " ").split('\n')))
        if (!line.isEmpty())
            words.push_back(readFunction(line.toStdString()));
    // Only a conversion to an integer can saturate.
    std::erase_if(words, [](const Word& word) {
        return word.name.find("_sat") != std::string::npos &&
               (word.name.starts_with("convert_float") || word.name.starts_with("convert_double"));
    });
    std::ranges::sort(words, {}, &Word::name);
    return words;
}

} // namespace

const std::vector<Word>& vocabulary()
{
    static const std::vector<Word> words = readVocabulary();
    return words;
}

const Word* findWord(std::string_view name)
{
    const auto found = std::ranges::lower_bound(vocabulary(), name, {}, &Word::name);
    return found != vocabulary().end() && found->name == name ? &*found : nullptr;
}

const Word* findFunction(std::string_view name)
{
    const Word* word = findWord(name);
    return word && word->kind == WordKind::Function ? word : nullptr;
}

std::vector<std::string> completions(std::string_view prefix, const std::vector<std::string>& names)
{
    std::set<std::string> found;
    // The hundreds of rounding variants would bury the rest, so they wait until they are asked for.
    const bool rounding = prefix.ends_with("_r") || prefix.find("_rt") != std::string_view::npos;
    for (const Word& word : vocabulary())
        if (word.name.starts_with(prefix) &&
            (rounding || word.name.find("_rt") == std::string::npos))
            found.insert(word.name);
    for (const std::string& name : names)
        if (name.starts_with(prefix))
            found.insert(name);
    return {found.begin(), found.end()};
}

} // namespace kernelpad::ui
