#include <kernelpad/model/source/local_probe.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// "+sizeof(a)+sizeof(b)" for `local int a[4], *p, b;`, and empty for any other kind of statement.
std::string sumOfLocalVariables(const std::vector<std::string_view>& statement)
{
    std::string sum;
    std::string_view name;
    std::string_view previous;
    bool isLocal = false;
    bool isPointer = false;
    int depth = 0;
    for (const std::string_view token : statement) {
        if (token == "typedef")
            return {};
        if (token == "(" || token == "[") {
            ++depth;
        } else if (token == ")" || token == "]") {
            --depth;
        } else if (token == "*") {
            isPointer = isPointer || depth == 0 || (depth == 1 && previous == "(");
        } else if (depth == 0 && (token == "local" || token == "__local")) {
            isLocal = true;
        } else if (depth == 0 && (token == "," || token == ";")) {
            if (isLocal && !isPointer)
                sum += fmt::format("+sizeof({})", name);
            isPointer = false;
        } else if (depth == 0 && token != "__attribute__") {
            name = token;
        }
        previous = token;
    }
    return sum;
}

} // namespace

LocalProbe localProbeFor(std::string_view text, const std::vector<KernelSignature>& kernels)
{
    LocalProbe probe;
    std::size_t copied = 0;
    std::string_view owner;
    bool inHeading = false;
    std::vector<std::string_view> statement;
    for (SourceScanner line(text); line.next();) {
        if (line.isDirective())
            continue;
        for (const std::string_view token : line.tokens()) {
            if (token == "kernel" || token == "__kernel") {
                inHeading = true;
                owner = {};
            } else if (inHeading && owner.empty() &&
                       std::ranges::count(kernels, token, &KernelSignature::name) > 0) {
                owner = token;
            }
            statement.push_back(token);
            if (token != ";" && token != "{" && token != "}")
                continue;
            if (const std::string sum = sumOfLocalVariables(statement);
                !sum.empty() && !owner.empty()) {
                // Declared here, the attribute sees the variables. The definition inherits it.
                const std::string name = fmt::format("kernelpad_local_{}", probe.owners.size());
                const std::size_t end = line.offsetOf(token) + 1;
                probe.text += fmt::format("{} extern __kernel void {}(int) "
                                          "__attribute__((reqd_work_group_size({}, 1, 1)));",
                                          text.substr(copied, end - copied), name, sum);
                probe.owners[name] = owner;
                copied = end;
            }
            statement.clear();
            inHeading = false;
        }
    }
    probe.text += text.substr(copied);
    for (const auto& entry : probe.owners)
        probe.text += fmt::format("\n\n__kernel void {}(int kernelpad_unused) {{}}", entry.first);
    return probe;
}

} // namespace kernelpad
