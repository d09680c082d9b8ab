#include <kernelpad/export/export.h>
#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/export/internal/support.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_filter.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <fmt/core.h>

#include <utility>

namespace kernelpad::host {
namespace {

/// The text that was built, with each include that the compiler read in its place. The defines are
/// left to the program.
std::string kernelSource(const ProgramDef& program, const BuildResult& build)
{
    ProgramSource source{.options = program.options, .onlyHeaders = build.headersRead};
    const std::size_t ownParts =
        program.files.size() + (program.files.empty() || !program.source.empty() ? 1 : 0);
    for (const SourcePart& part : build.sources) {
        if (source.parts.size() < ownParts)
            source.parts.push_back(part);
        if (!part.file.empty())
            source.overlays[part.file] = part.bytes;
    }
    return assemble(source).text;
}

/// Nothing in it is markup.
QString markdownText(const std::string& text)
{
    return QString::fromStdString(plainLine(text))
        .toHtmlEscaped()
        .replace(QRegularExpression(R"(([\\`*_\[\]#$~|]))"), R"(\\1)");
}

/// The notes are Markdown already, but HTML in them is text, as it is in Kernelpad. Markdown's code
/// would show `&lt;` as it is spelt, so code that needs it becomes HTML's.
QString withoutHtml(const std::string& notes)
{
    const QRegularExpression tag("<(?=[A-Za-z/!?])");
    const QRegularExpression code("(?ms)^```[^`\n]*\n(?<block>.*?)^```$|`(?<span>[^`\n]+)`");
    const QString text = QString::fromStdString(notes);
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : code.globalMatch(text)) {
        if (!match.captured().contains(tag))
            continue;
        result += text.sliced(done, match.capturedStart() - done).replace(tag, "&lt;");
        result += match.hasCaptured("block")
                      ? "<pre>" + match.captured("block").toHtmlEscaped() + "</pre>"
                      : "<code>" + markdownText(match.captured("span").toStdString()) + "</code>";
        done = match.capturedEnd();
    }
    return result + text.sliced(done).replace(tag, "&lt;");
}

/// A program knows a device by its type, its id or part of its name. Kernelpad's other selectors,
/// such as a platform's number or a vendor, would give it another device or none.
std::string programsSelector(std::string_view selector, const std::optional<DeviceInfo>& device)
{
    std::string text(trim(selector));
    if (text.empty() || !device)
        return text;
    const bool isNumber = text.find_first_not_of("0123456789") == std::string::npos;
    const bool isKnown = toLower(text) == deviceTypeName(device->type) ||
                         (!isNumber && (containsIgnoringCase(device->name, text) ||
                                        containsIgnoringCase(device->platform, text)));
    return isKnown ? text : device->id;
}

std::string jupyterText(const Program& program)
{
    QJsonArray cells;
    const auto addCell = [&](bool code, const QString& text, const QJsonObject& metadata = {}) {
        QJsonArray lines;
        for (const QString& line : text.trimmed().split(QRegularExpression("(?<=\n)")))
            lines.append(line);
        QJsonObject cell{{"cell_type", code ? "code" : "markdown"},
                         {"id", QString("cell-%1").arg(cells.size())},
                         {"metadata", metadata},
                         {"source", lines}};
        if (code) {
            cell["execution_count"] = QJsonValue::Null;
            cell["outputs"] = QJsonArray();
        }
        cells.append(cell);
    };

    const QString title = markdownText(program.title);
    addCell(false, "# " + (title.isEmpty() ? "An OpenCL program" : title) + "\n\n" +
                       withoutHtml(program.notes));
    addCell(false, "## Helpers\n\nImports, and a few functions that the later cells call.");
    const Support support = supportFor(program);
    addCell(true, QString::fromStdString(support.text.substr(support.text.find('\n'))),
            {{"jupyter", QJsonObject{{"source_hidden", true}}}});
    // The helpers' cell has imported the packages.
    std::set<std::string> mentioned = support.mentioned;
    std::erase_if(mentioned, [](const std::string& name) {
        return name == "np" || name == "cl" || name == "math";
    });
    if (const std::vector<std::string> imports = importLines(mentioned); !imports.empty())
        addCell(true,
                QString::fromStdString(join(imports, "\n") +
                                       (mentioned.contains("HERE") ? "\n\nHERE = Path()" : "")));

    // A loop has to be one cell, so the sentences of its parts are comments.
    std::string code;
    for (const Section& section : program.sections) {
        if (section.depth > 0) {
            code += fmt::format("{:{}}# {}. {}\n", "", 4 * section.depth, section.title,
                                section.sentence);
        } else {
            if (!code.empty())
                addCell(true, QString::fromStdString(std::exchange(code, {})));
            addCell(false,
                    "## " + markdownText(section.title) + "\n\n" + markdownText(section.sentence));
        }
        for (const Line& line : section.lines)
            code += join(wrapCode(line.text, 100), "\n") + '\n';
    }
    addCell(true, QString::fromStdString(code));

    const QJsonObject kernel{
        {"name", "python3"}, {"display_name", "Python 3"}, {"language", "python"}};
    const QJsonObject metadata{{"kernelspec", kernel},
                               {"language_info", QJsonObject{{"name", "python"}}}};
    return QJsonDocument(
               {{"cells", cells}, {"metadata", metadata}, {"nbformat", 4}, {"nbformat_minor", 5}})
        .toJson()
        .toStdString();
}

} // namespace

Target parseTarget(std::string_view name)
{
    const std::vector<std::string> names{"cpp", "python", "ipynb"}; // in the order of the enum
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw usageError("A notebook is exported to {}, and not to '{}'.{}", joinWords(names, "or"),
                         name, didYouMean(name, names));
    return static_cast<Target>(found - names.begin());
}

std::vector<DataFile> exportFiles(const Notebook& notebook, const RunReport& report, Target target,
                                  const std::string& device)
{
    const bool cpp = target == Target::Cpp;
    const std::string source = report.build ? kernelSource(notebook.program, *report.build) : "";
    const Program program = writeProgram(
        notebook, report,
        {cpp ? Language::Cpp : Language::Python, target == Target::Jupyter,
         cpp ? source : asUtf8Source(source), programsSelector(device, report.device)});
    std::vector<DataFile> files;
    if (target == Target::Jupyter)
        files = {{"notebook.ipynb", jupyterText(program)}};
    else
        files = {{cpp ? "main.cpp" : "main.py", listingOf(program).text()},
                 {cpp ? "support.h" : "support.py", supportFor(program).text}};
    if (cpp) {
        std::string text = resource("CMakeLists.txt.in");
        constexpr std::string_view blank = "@FILES@";
        files.push_back({"CMakeLists.txt", text.replace(text.find(blank), blank.size(),
                                                        join(namesOf(program.files), " "))});
    }
    files.insert(files.end(), program.files.begin(), program.files.end());
    return files;
}

std::string commandToRun(Target target)
{
    return target == Target::Cpp      ? "cmake -B build && cmake --build build && build/main"
           : target == Target::Python ? "python3 main.py"
                                      : "jupyter lab notebook.ipynb";
}

} // namespace kernelpad::host
