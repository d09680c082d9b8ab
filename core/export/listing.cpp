#include <kernelpad/export/export.h>
#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/support.h>

namespace kernelpad::host {
namespace {

constexpr std::size_t codeWidth = 100;

std::vector<std::string> pythonHead(const Program& program, const std::string& about)
{
    const std::set<std::string> mentioned = supportFor(program).mentioned;
    std::vector<std::string> lines{quoteLines(about + '\n'), ""};
    for (std::string& line : importLines(mentioned))
        lines.push_back(std::move(line));
    std::vector<std::string> helpers;
    std::ranges::set_intersection(supportNames(Language::Python), mentioned,
                                  std::back_inserter(helpers));
    std::erase(helpers, "math");
    std::erase(helpers, "random");
    const std::string names = join(helpers);
    lines.push_back("\nfrom support import " +
                    (names.size() > 68 ? "(\n    " + join(helpers, ",\n    ") + ",\n)" : names));
    if (mentioned.contains("HERE"))
        lines.insert(lines.end(), {"", "HERE = Path(__file__).parent"});
    return lines;
}

std::vector<std::string> headOf(const Program& program, std::size_t width)
{
    const bool cpp = program.language == Language::Cpp;
    std::vector<std::string> about;
    const auto addParagraph = [&](std::string_view text) {
        const std::vector<std::string> lines = wrapWords(plainLine(text), width);
        if (!about.empty() && !lines.empty())
            about.emplace_back();
        about.insert(about.end(), lines.begin(), lines.end());
    };
    addParagraph(program.title);
    for (std::string_view notes = program.notes; !notes.empty();) {
        const std::size_t end = std::min(notes.find("\n\n"), notes.size());
        addParagraph(notes.substr(0, end));
        notes.remove_prefix(std::min(end + 2, notes.size()));
    }
    addParagraph("To run it: " + commandToRun(cpp ? Target::Cpp : Target::Python) + " [DEVICE]");
    if (!cpp)
        return pythonHead(program, join(about, "\n"));
    for (std::string& line : about)
        line.insert(0, line.empty() ? "//" : "// ");
    about.insert(about.end(),
                 {"", R"(#include "support.h")", "", "int main(int argc, char** argv)", "try {"});
    return about;
}

} // namespace

std::string Listing::text() const
{
    std::string all;
    for (const Line& line : lines)
        all += line.text + '\n';
    return all;
}

Listing listingOf(const Program& program, std::size_t commentWidth)
{
    const bool cpp = program.language == Language::Cpp;
    const std::string margin = cpp ? "    " : "";
    Listing listing;
    const std::string head = join(headOf(program, commentWidth), "\n") + '\n';
    for (std::size_t start = 0; start < head.size(); start = head.find('\n', start) + 1)
        listing.lines.push_back({head.substr(start, head.find('\n', start) - start)});
    for (const Section& section : program.sections) {
        const std::string& last = listing.lines.back().text;
        if (!last.ends_with('{') && !last.ends_with(':'))
            listing.lines.emplace_back();
        listing.starts.push_back(listing.lines.size());
        const std::string mark = margin +
                                 std::string(4 * static_cast<std::size_t>(section.depth), ' ') +
                                 (cpp ? "// " : "# ");
        for (const std::string& part :
             wrapWords(section.title + ". " + section.sentence,
                       commentWidth - std::min(mark.size(), commentWidth / 2)))
            listing.lines.push_back({mark + part, section.cell});
        for (const Line& line : section.lines)
            for (std::string& part :
                 wrapCode(margin + line.text, std::max(codeWidth, commentWidth)))
                listing.lines.push_back({std::move(part), line.cell});
    }
    if (cpp)
        listing.lines.insert(listing.lines.end(),
                             {{"} catch (...) {"}, {"    return report_error();"}, {"}"}});
    return listing;
}

std::optional<double> secondsOf(const Section& section, const RunReport& run)
{
    const auto step = std::ranges::find(run.steps, section.cell.path, &StepResult::path);
    const std::map<Stage, double> times{
        {Stage::Platform, run.setup.platforms},
        {Stage::Device, run.setup.device},
        {Stage::Context, run.setup.context},
        {Stage::Queue, run.setup.queue},
        {Stage::Buffers, run.setup.buffers},
        {Stage::Upload, run.upload.seconds},
        {Stage::Build, run.build ? run.build->seconds : 0},
        {Stage::Arguments, run.setup.arguments},
        {Stage::Launch, step == run.steps.end() ? 0 : step->seconds},
        {Stage::ReadBack, run.readBack.seconds}};
    const auto found = times.find(section.stage);
    return found == times.end() || found->second <= 0 ? std::nullopt : std::optional(found->second);
}

} // namespace kernelpad::host
