#include <kernelpad/io/keys.h>
#include <kernelpad/lessons/submission.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/file_kind.h>

#include <QDirIterator>
#include <fmt/core.h>

#include <set>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxSubmissions = 10'000;

std::vector<SourcePart> partsOf(const Submission& submission)
{
    ProgramSource source{.overlays = submission.overlays};
    for (const std::string& file : submission.files)
        source.addFile(submission.folder / file, file);
    source.addText(submission.source, inlineSourceName, submission.folder);
    return assemble(source).sources;
}

bool isInside(const fs::path& file, const fs::path& folder)
{
    const fs::path relative = identityOf(file).lexically_relative(identityOf(folder));
    return !relative.empty() && *relative.begin() != "..";
}

/// Names the folder's own entries that hold none of `files` or `used`, other than tables of grades.
std::string warningOfTheRest(const fs::path& folder, const std::set<fs::path>& files,
                             const std::set<fs::path>& used)
{
    std::set<fs::path> taken;
    for (const fs::path& file : files)
        taken.insert(*file.lexically_relative(folder).begin());
    for (const fs::path& file : used)
        taken.insert(*file.lexically_relative(identityOf(folder)).begin());
    std::vector<std::string> names;
    for (const QString& name :
         QDir(folder.c_str()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot))
        if (!taken.contains(name.toStdString()) && !name.endsWith(".csv", Qt::CaseInsensitive))
            names.push_back(name.toStdString());
    if (names.empty())
        return {};
    return fmt::format("Nothing was graded in {}. An answer is a *.kpad or *.cl file: unpack "
                       "archives first.",
                       io::listNames(names));
}

} // namespace

Submission submissionOf(const Notebook& notebook, const fs::path& folder)
{
    return {notebook.program.source,  notebook.program.files,  folder, {}, notebook.lesson,
            notebook.program.options, notebook.program.defines};
}

Submission readSubmission(const fs::path& file)
{
    const fs::path folder = fs::absolute(file).parent_path();
    if (kindOfFile(file) == FileKind::Notebook)
        return submissionOf(withVariant(readNotebook(file).notebook, ""), folder);
    readSourceFile(file);
    return {.files = {file.filename().string()}, .folder = folder};
}

ProgramDef programOf(const Lesson& lesson, const Submission& submission)
{
    for (const SourcePart& part : partsOf(submission)) {
        if (!part.file.empty() && !isInside(part.file, submission.folder))
            throw inputError("The program uses '{}', which is outside the notebook's "
                             "folder. Keep all of an answer's files in that folder.",
                             part.name);
        if (part.file.empty() && part.name != inlineSourceName &&
            lesson.solution.find(part.name) == std::string::npos)
            throw inputError("This lesson is to be done without <{}>. Remove the #include, "
                             "and write that part yourself.",
                             part.name);
    }
    ProgramDef program = lesson.notebook.program;
    program.source = submission.source;
    program.files = submission.files;
    return program;
}

FoundSubmissions findSubmissions(const fs::path& folder)
{
    std::set<fs::path> files;
    for (QDirIterator entries(folder.c_str(), {"*.kpad", "*.cl", "*.kpad.txt", "*.cl.txt"},
                              QDir::Files | QDir::System, QDirIterator::Subdirectories);
         entries.hasNext() && files.size() <= maxSubmissions;)
        files.insert(entries.next().toStdString());
    if (files.empty() || files.size() > maxSubmissions)
        throw inputError("'{}' holds {} files named *.kpad or *.cl. Choose the folder with "
                         "the submissions.",
                         folder.string(),
                         files.empty() ? "no" : "over " + formatCount(maxSubmissions));

    std::set<fs::path> used;
    for (const fs::path& file : files) {
        if (kindOfFile(file) != FileKind::Notebook)
            continue;
        try {
            for (const SourcePart& part : partsOf(readSubmission(file)))
                if (!part.file.empty() && isInside(part.file, file.parent_path()))
                    used.insert(identityOf(part.file));
        } catch (const Error&) {
            continue; // its grade says why
        }
    }
    std::string warning = warningOfTheRest(folder, files, used);
    std::erase_if(files, [&](const fs::path& file) {
        return kindOfFile(file) == FileKind::Source && used.contains(identityOf(file));
    });
    return {{files.begin(), files.end()}, std::move(warning)};
}

} // namespace kernelpad
