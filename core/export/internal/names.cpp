#include <kernelpad/export/internal/names.h>
#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/support.h>
#include <kernelpad/expr/expression.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>

#include <functional>

namespace kernelpad::host {
namespace {

constexpr std::string_view ownWords =
    "platforms device context queue program options wanted passed "
    "and break class continue else for if not or return try while";

// Keywords, what a program calls or imports, and letters that linters take for digits.
constexpr std::string_view pythonWords =
    "False None True as assert async await def del elif except finally from global import in is "
    "lambda nonlocal pass raise with yield abs all any bool bytearray bytes complex dict enumerate "
    "float getattr int isinstance len list max min object print range str sum AssertionError "
    "OverflowError SystemExit ValueError Any HERE SOURCE Path cl functions np reduce sys l I O";

// Keywords, and the macros and namespaces of the headers.
constexpr std::string_view cppWords =
    "alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit "
    "decltype default delete do double dynamic_cast enum explicit export extern false float friend "
    "goto inline int long mutable namespace new noexcept not_eq nullptr operator or_eq private "
    "protected public register reinterpret_cast requires short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true typedef typeid typename "
    "typeof "
    "union unsigned using virtual void volatile wchar_t xor xor_eq alloca assert errno i386 "
    "issubnormal linux math_errhandling offsetof sched_priority stderr stdin stdout strdupa "
    "strndupa unix cl std argc argv read_file report_error so_far terms";

} // namespace

Names::Names(Language language) : language_(language), taken_(supportNames(language))
{
    for (const std::string_view words :
         {ownWords, language == Language::Cpp ? cppWords : pythonWords})
        for (std::string& word : wrapWords(words, 0))
            taken_.insert(std::move(word));
}

std::string Names::allowed(std::string wish) const
{
    std::ranges::replace_if(wish, std::not_fn(isWordCharacter), '_');
    if (!isIdentifier(wish) || wish.front() == '_')
        wish.insert(0, "v");
    // The headers have thousands of macros in capitals, such as EOF and M_PI.
    if (language_ == Language::Cpp && wish.size() > 2 && wish.front() <= 'Z')
        wish = toLower(wish);
    const auto starts = [&](std::string_view prefix) { return wish.starts_with(prefix); };
    if (language_ == Language::Cpp && (starts("cl_") || starts("pthread_") || starts("va_") ||
                                       starts("hto") || wish.ends_with("toh")))
        wish = "my_" + wish + '_';
    return expr::isElementIndex(wish) ? wish + '_' : wish;
}

std::string Names::fresh(const std::string& wish)
{
    const std::string base = allowed(wish);
    std::string name = base;
    for (int& count = counts_.try_emplace(base, 1).first->second;
         locals_.contains(name) || !taken_.insert(name).second;)
        name = base + '_' + std::to_string(++count);
    return name;
}

std::string Names::local(const std::string& wish, const std::vector<std::string>& enclosing)
{
    const std::string base = allowed(wish);
    std::string name = base;
    for (int count = 2; taken_.contains(name) || std::ranges::count(enclosing, name) > 0; ++count)
        name = base + '_' + std::to_string(count);
    locals_.insert(name);
    return name;
}

} // namespace kernelpad::host
