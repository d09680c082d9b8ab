#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/support.h>
#include <kernelpad/io/files.h>

#include <ranges>

namespace kernelpad::host {
namespace {

struct Part {
    std::vector<std::string> names;
    std::string text;
};

std::vector<Part> partsOf(Language language)
{
    const bool cpp = language == Language::Cpp;
    const std::string text = resource(cpp ? "support.h" : "support.py");
    const std::string_view mark = cpp ? "//:" : "#:";
    std::vector<Part> parts(1);
    for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
        const std::string line = text.substr(start, text.find('\n', start) - start);
        if (!line.starts_with(mark)) {
            parts.back().text += line + '\n';
            continue;
        }
        if (parts.back().text.ends_with("\n\n"))
            parts.back().text.pop_back();
        parts.push_back({wrapWords(line.substr(std::min(mark.size() + 1, line.size())), 0)});
    }
    return parts;
}

} // namespace

std::string resource(const std::string& name)
{
    return io::readResource(":/export/" + name);
}

std::set<std::string> supportNames(Language language)
{
    std::set<std::string> names{"choose_device"};
    for (const Part& part : partsOf(language))
        names.insert(part.names.begin(), part.names.end());
    return names;
}

Support supportFor(const Program& program)
{
    Support support;
    for (const Section& section : program.sections)
        for (const Line& line : section.lines)
            collectNames(line.text, program.language, support.mentioned);

    // A part uses only those above it.
    std::set<std::string> needed = support.mentioned;
    const std::vector<Part> parts = partsOf(program.language);
    for (const Part& part : parts | std::views::reverse) {
        const auto isNeeded = [&](const std::string& name) { return needed.contains(name); };
        if (!part.names.empty() && std::ranges::none_of(part.names, isNeeded))
            continue;
        collectNames(part.text, program.language, needed);
        support.text.insert(0, part.text);
    }
    return support;
}

std::vector<std::string> importLines(const std::set<std::string>& mentioned)
{
    constexpr std::pair<const char*, const char*> imports[] = {
        {"math", "import math"},
        {"sys", "import sys"},
        {"reduce", "from functools import reduce"},
        {"HERE", "from pathlib import Path"},
        {"Any", "from typing import Any"},
        {"cl", ""},
        {"np", "import numpy as np"},
        {"cl", "import pyopencl as cl"},
        {"functions", "\nimport functions"}};
    std::vector<std::string> lines;
    for (const auto& [name, line] : imports)
        if (mentioned.contains(name))
            lines.emplace_back(line);
    return lines;
}

} // namespace kernelpad::host
