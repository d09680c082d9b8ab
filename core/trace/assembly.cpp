#include <kernelpad/trace/assembly.h>

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace kernelpad {
namespace {

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view one) { return text.starts_with(one); });
}

/// What AMD's compiler says of a kernel, in comments after it.
void addResource(Assembly& assembly, const std::string& kernel, std::istringstream& comment)
{
    std::string key;
    std::size_t count = 0;
    if (!(comment >> key >> count))
        return;
    if (key == "NumSgprs:" || key == "TotalNumSgprs:")
        assembly.resources.push_back(fmt::format("{}: {} scalar registers", kernel, count));
    else if (key == "NumVgprs:" && !assembly.resources.empty())
        assembly.resources.back() += fmt::format(", {} vector registers", count);
    else if (key == "ScratchSize:" && count > 0 && !assembly.resources.empty())
        assembly.resources.back() += fmt::format(", {} bytes of private memory", count);
}

} // namespace

Assembly readAssembly(std::string_view raw, const AssembledSource& source)
{
    Assembly assembly;
    std::istringstream stream{std::string(raw)};
    SourceLine place;
    std::string function;
    bool isHeader = false;
    for (std::string line; std::getline(stream, line) && !line.starts_with(".metadata_section");) {
        std::istringstream words(line);
        std::string first;
        words >> first;
        if (int file = 0, number = 0; first == ".loc" && words >> file >> number) {
            place = file == 1 ? sourceLineOf(source, number) : SourceLine();
        } else if (first == ";") {
            addResource(assembly, function, words);
        } else if (first == ".globl") {
            words >> function;
        } else if (first == "}" || first.starts_with(".Lfunc_end")) {
            place = {};
        }
        isHeader = first == ".amd_kernel_code_t" || (isHeader && first != ".end_amd_kernel_code_t");
        const bool isDirective =
            first.starts_with('.') &&
            !startsWithAny(first, {".version", ".target", ".address_size", ".visible", ".entry",
                                   ".func", ".param", ".reg", ".shared", ".local", ".pragma",
                                   ".maxntid", ".reqntid", ".LBB"});
        if (first.empty() || isHeader || isDirective || first.ends_with("$local:") ||
            startsWithAny(first, {";", "//", "$L__tmp", "$L__func", "$L__info"}))
            continue;
        line.erase(std::min({line.find("  //"), line.find("  ; "), line.size()}));
        line.erase(line.find_last_not_of(' ') + 1);
        assembly.text += line + '\n';
        assembly.lines.push_back(line.starts_with('\t') && !first.starts_with('.') ? place
                                                                                   : SourceLine());
    }
    return assembly;
}

} // namespace kernelpad
