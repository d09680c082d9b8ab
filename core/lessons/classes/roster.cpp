#include <kernelpad/io/archive.h>
#include <kernelpad/io/files.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/lessons/classes/file_names.h>
#include <kernelpad/lessons/classes/roster.h>
#include <kernelpad/lessons/grading/submission.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/file/file_kind.h>

#include <QDirIterator>
#include <QTemporaryDir>

#include <fstream>
#include <set>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;
using Parts = std::vector<std::string>;

constexpr std::size_t mostRemarks = 10;
constexpr auto notAnAnswer = "It is not a *.kpad or *.cl file.";

bool endsWithAny(const std::string& name, std::initializer_list<std::string_view> endings)
{
    return std::ranges::any_of(
        endings, [lower = toLower(name)](std::string_view end) { return lower.ends_with(end); });
}

/// What an archiver, a desktop or an editor leaves behind.
bool isLitter(const Parts& parts)
{
    return parts.empty() || std::ranges::any_of(parts, [](const std::string& part) {
               return part.starts_with('.') || part == "__MACOSX" || part == "Thumbs.db";
           });
}

/// A file of the class, in a folder or in an archive.
struct ClassFile {
    std::string name;
    Parts parts;
    fs::path file; ///< empty in an archive
    std::function<std::string()> read;
};

std::vector<ClassFile> filesInFolder(const fs::path& folder, const std::vector<fs::path>& ignored)
{
    std::vector<ClassFile> files;
    std::size_t count = 0;
    for (QDirIterator entries(folder.c_str(),
                              QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot,
                              QDirIterator::Subdirectories);
         entries.hasNext();) {
        const fs::path file = entries.next().toStdString();
        const fs::path relative = file.lexically_relative(folder);
        if (++count > maxClassFiles)
            throw inputError("'{}' holds over {} files. Choose the folder with the submissions.",
                             folder.string(), formatCount(maxClassFiles));
        if (std::ranges::any_of(
                ignored, [top = identityOf(folder / *relative.begin())](const fs::path& one) {
                    return !one.empty() && identityOf(one) == top;
                }))
            continue;
        Parts parts(relative.begin(), relative.end());
        // A student's folder counts even if it is empty.
        if (entries.fileInfo().isDir())
            parts.emplace_back();
        files.push_back({relative.string(), parts, file, [file] {
                             if (fs::is_symlink(file))
                                 throw inputError("It is a link to another file.");
                             return io::readFile(file, maxAnswerBytes);
                         }});
    }
    std::ranges::sort(files, {}, &ClassFile::name);
    return files;
}

/// An entry whose path leads out of the archive gets no `read`. Its first folder, if it has one,
/// still tells whose it is.
std::vector<ClassFile> filesInArchive(const io::Archive& archive, std::size_t mostFiles)
{
    if (archive.size() > mostFiles)
        throw inputError("It holds over {} files.", formatCount(mostFiles));
    std::vector<ClassFile> files;
    for (std::size_t entry = 0; entry < archive.size(); ++entry) {
        const std::string name = archive.nameOf(entry);
        if (std::optional<Parts> parts = safeParts(name)) {
            if (name.ends_with('/') || name.ends_with('\\'))
                parts->emplace_back();
            files.push_back({name, *parts, {}, [&archive, entry] {
                                 return archive.read(entry, maxAnswerBytes);
                             }});
        } else {
            const std::string first = name.substr(0, name.find_first_of("/\\"));
            const bool hasOwner =
                !first.empty() && first != ".." && first != name && !first.ends_with(':');
            files.push_back({name.substr(0, 200), hasOwner ? Parts{first, "?"} : Parts()});
        }
    }
    std::ranges::stable_sort(files, {}, &ClassFile::name);
    return files;
}

/// If all files lie in one folder, as in an archive of a whole folder, removes it from their paths.
void dropCommonFolder(std::vector<ClassFile>& files)
{
    std::set<std::string> tops;
    for (const ClassFile& file : files)
        if (!isLitter(file.parts))
            tops.insert(file.parts.size() > 1 && ownerOf(file.parts).source == Owner::Source::Folder
                            ? file.parts.front()
                            : "");
    if (tops.size() != 1 || tops.contains(""))
        return;
    for (ClassFile& file : files)
        if (!isLitter(file.parts))
            file.parts.erase(file.parts.begin());
}

/// Sorts a class's files by student, and unpacks those that can't be read where they are.
class RosterReader {
public:
    RosterReader(const Course& course, std::string title)
        : course_(course), title_(std::move(title))
    {
    }

    void add(const ClassFile& file)
    {
        if (!file.read && file.parts.empty())
            unsafePaths_.push_back(file.name);
        if (isLitter(file.parts) || file.parts.front().empty())
            return;
        Owner owner = ownerOf(file.parts);
        const bool isLoose = owner.source == Owner::Source::LooseFile;
        if (isLoose && endsWithAny(file.name, {".csv", ".json", ".xml", ".lesson"}))
            return; // the teacher's own
        // `lesson start` names a notebook after its lesson, so the folder is one student's.
        if (isLoose && course_.find(toLower(owner.name)))
            owner.name = title_;
        Pile& pile = piles_[{owner.name, owner.id}];
        if (pile.folder.empty())
            pile.folder = std::to_string(piles_.size());
        pile.isLoose = pile.isLoose && isLoose;
        pile.shown = pile.shown.empty() ? file.parts.front() : pile.shown;
        if (owner.parts.empty() || owner.parts.back().empty())
            return;
        const bool keepsName = owner.parts.back() == file.parts.back();
        if (!file.file.empty() && keepsName && !isZipName(file.file))
            return pile.files.push_back({file.name, file.file});
        // A loose file may include another, so those stay together.
        const fs::path home = isLoose && !isZipName(file.name) ? "loose" : pile.folder;
        unpack(pile, {file.name, owner.parts, {}, file.read}, home, true);
        if (bytes_ > maxClassBytes)
            throw inputError("It unpacks to more than the limit of {}.",
                             formatBytes(maxClassBytes));
        if (owner.source == Owner::Source::Canvas && !pile.files.empty())
            renumbered_.insert(pile.files.back().file);
    }

    Roster finish()
    {
        const std::set<fs::path> used = findFilesUsedByAnswers();
        Roster roster{.unpacked = unpacked_};
        std::map<std::string, int> namesakes;
        for (const auto& [key, pile] : piles_)
            ++namesakes[key.first];
        std::vector<std::string> without;
        for (auto& [key, pile] : piles_) {
            const std::size_t answers = roster.answers.size();
            bool isPartOfAnother = pile.isLoose && pile.remarks.empty();
            for (const HandedIn& file : pile.files) {
                if (used.contains(identityOf(file.file)))
                    continue;
                isPartOfAnother = false;
                if (isAnswer(file.file))
                    roster.answers.push_back({file.name, file.file, roster.students.size()});
                else
                    remark(pile, file.name, notAnAnswer);
            }
            if (isPartOfAnother)
                continue;
            if (roster.answers.size() == answers)
                without.push_back(pile.shown);
            roster.students.push_back({namesakes[key.first] > 1 && !key.second.empty()
                                           ? fmt::format("{} ({})", key.first, key.second)
                                           : key.first,
                                       pile.remarks});
        }
        std::ranges::sort(roster.answers, {}, &HandedIn::name);
        if (!without.empty())
            roster.warning =
                fmt::format("Nothing was graded in {}. An answer is a *.kpad or *.cl file.",
                            io::listNames(without));
        if (!unsafePaths_.empty())
            roster.warning +=
                fmt::format("{}The paths {} lead out of the archive, and were left out.",
                            without.empty() ? "" : " ", io::listNames(unsafePaths_));
        return roster;
    }

private:
    /// All that one student has handed in.
    struct Pile {
        fs::path folder;   ///< for what is unpacked
        std::string shown; ///< the first of their entries in the class's folder
        std::vector<HandedIn> files;
        std::vector<std::string> remarks;
        std::size_t bytes = 0;
        std::size_t count = 0;
        bool isLoose = true;
    };

    static void remark(Pile& pile, const std::string& name, const std::string& text)
    {
        if (pile.remarks.size() < mostRemarks)
            pile.remarks.push_back(fmt::format("'{}' was not graded. {}", name, text));
    }

    bool isAnswer(const fs::path& file) const
    {
        return endsWithAny(file.string(), {".kpad", ".cl", ".kpad.txt", ".cl.txt"}) ||
               (endsWithAny(file.string(), {".py"}) &&
                std::ranges::any_of(course_.lessons, &Lesson::isHost));
    }

    fs::path write(const fs::path& relative, const std::string& bytes)
    {
        if (!unpacked_)
            unpacked_ =
                std::make_shared<QTemporaryDir>(QDir::temp().filePath("kernelpad-class-XXXXXX"));
        if (!unpacked_->isValid())
            throw deviceError("There is no room to unpack it: {}.",
                              unpacked_->errorString().toStdString());
        const fs::path file = unpacked_->path().toStdString() / relative;
        std::error_code failure;
        fs::create_directories(file.parent_path(), failure);
        std::ofstream out(file, std::ios::binary);
        if (!out)
            throw inputError("Its name is not a valid file name on this computer.");
        if (!(out << bytes).flush())
            throw deviceError("There is no room to unpack it in {}.",
                              QDir::tempPath().toStdString());
        return file;
    }

    /// An Input error becomes a remark for this student, so that the class is still graded.
    void unpack(Pile& pile, const ClassFile& file, const fs::path& home, bool opensArchives)
    {
        try {
            if (!file.read)
                throw inputError("Its path leads out of the archive.");
            if (!endsWithAny(file.parts.back(), {".kpad", ".cl", ".txt", ".py", ".h", ".hpp",
                                                 ".clh", ".ocl", ".inc", ".c", ".zip"}))
                throw inputError("{}", notAnAnswer);
            if (pile.bytes >= maxStudentBytes || ++pile.count > maxStudentFiles)
                throw inputError("One student may hand in at most {}, in at most {} files.",
                                 formatBytes(maxStudentBytes), formatCount(maxStudentFiles));
            // The limit is charged in advance, so that a file which turns out too large counts too.
            pile.bytes += maxAnswerBytes;
            bytes_ += maxAnswerBytes;
            const std::string bytes = file.read();
            pile.bytes -= maxAnswerBytes - bytes.size();
            bytes_ -= maxAnswerBytes - bytes.size();
            fs::path relative = home;
            for (const std::string& part : file.parts)
                relative /= part;
            const fs::path written = write(relative, bytes);
            if (!isZipName(written))
                return pile.files.push_back({file.name, written});
            if (!opensArchives)
                throw inputError("It is an archive inside a student's archive.");
            const io::Archive archive(written);
            for (const ClassFile& inner : filesInArchive(archive, maxStudentFiles))
                if (!inner.read || !(isLitter(inner.parts) || inner.parts.back().empty()))
                    unpack(pile, {file.name + '/' + inner.name, inner.parts, {}, inner.read},
                           relative.string() + "-files", false);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::Input)
                throw;
            remark(pile, file.name, error.what());
        }
    }

    /// The files that are a part of an answer, and no answer themselves.
    std::set<fs::path> findFilesUsedByAnswers() const
    {
        std::map<fs::path, fs::path> originals;
        for (const fs::path& file : renumbered_) {
            const fs::path plain =
                file.parent_path() / withoutUploadNumber(file.filename().string());
            if (std::error_code exists; fs::copy_file(file, plain, exists))
                originals[identityOf(plain)] = identityOf(file);
        }
        std::set<fs::path> used;
        for (const auto& [key, pile] : piles_)
            for (const HandedIn& answer : pile.files) {
                if (!isAnswer(answer.file))
                    continue;
                try {
                    // A source file that includes another answer can't take that one's grade away.
                    const bool isNotebook = kindOfFile(answer.file) == FileKind::Notebook;
                    for (const fs::path& file : filesUsedBy(readSubmission(answer.file)))
                        if (isNotebook ? kindOfFile(file) != FileKind::Notebook : !isAnswer(file))
                            used.insert(valueAt(originals, file).value_or(file));
                } catch (const Error&) {
                    continue; // its grade says why
                }
            }
        return used;
    }

    const Course& course_;
    std::string title_;
    std::map<std::pair<std::string, std::string>, Pile> piles_; ///< by name and id
    std::vector<std::string> unsafePaths_;
    std::set<fs::path> renumbered_; ///< files whose names Canvas may have added a number to
    std::shared_ptr<QTemporaryDir> unpacked_;
    std::size_t bytes_ = 0;
};

} // namespace

bool isZipName(const fs::path& file)
{
    return endsWithAny(file.string(), {".zip"});
}

Roster readRoster(const fs::path& source, const Course& course,
                  const std::vector<fs::path>& ignored)
{
    const QFileInfo info(QDir::cleanPath(QDir(source.c_str()).absolutePath()));
    RosterReader reader(course,
                        (info.isDir() ? info.fileName() : info.completeBaseName()).toStdString());
    if (info.isDir()) {
        for (const ClassFile& file : filesInFolder(source, ignored))
            reader.add(file);
    } else {
        try {
            if (!info.isFile())
                throw inputError("There is no such file.");
            const io::Archive archive(source);
            std::vector<ClassFile> files = filesInArchive(archive, maxClassFiles);
            dropCommonFolder(files);
            for (const ClassFile& file : files)
                reader.add(file);
        } catch (const Error& error) {
            throw Error(error.kind(),
                        fmt::format("'{}' can't be graded. {}", source.string(), error.what()));
        }
    }
    Roster roster = reader.finish();
    if (roster.students.empty() || roster.answers.size() > maxAnswers)
        throw inputError("'{}' holds {} files named *.kpad or *.cl. Choose the folder with "
                         "the submissions.{}{}",
                         source.string(),
                         roster.answers.empty() ? "no" : "over " + formatCount(maxAnswers),
                         roster.warning.empty() ? "" : " ", roster.warning);
    return roster;
}

} // namespace kernelpad
