// The part of Document that keeps it in step with the disk: opening, saving, watching the files,
// and conflicts with other programs' changes.

#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {
namespace {

namespace fs = std::filesystem;

fs::path normal(const fs::path& path)
{
    std::error_code failure;
    const fs::path real = fs::weakly_canonical(path, failure);
    return failure ? path.lexically_normal() : real;
}

std::optional<std::string> readIfThere(const fs::path& file)
{
    try {
        return readSourceFile(file);
    } catch (const Error&) {
        return std::nullopt; // the build says why
    }
}

} // namespace

fs::path unusedSibling(const fs::path& file, const std::string& tag)
{
    const auto tagged = [&](const std::string& text) {
        return fs::path(file).replace_extension(text + file.extension().string());
    };
    fs::path sibling = tagged(tag);
    std::error_code unknown;
    for (int count = 2; fs::exists(sibling, unknown); ++count)
        sibling = tagged(tag + '-' + std::to_string(count));
    return sibling;
}

fs::path Document::resolve(const std::string& file) const
{
    return normal(folder_ / file);
}

void Document::open(const fs::path& path)
{
    const fs::path full = fs::absolute(path).lexically_normal();
    reset(readNotebook(full), full, full.parent_path());
}

void Document::requireNoConflict(const fs::path& file)
{
    fileChanged(file); // the watcher may not have told yet, or may not see this file system
    if (!conflicts_.contains(file))
        return;
    emit conflicted(file);
    throw Error(ErrorKind::Input,
                "Nothing was saved, as that would erase another program's changes "
                "to " +
                    file.filename().string() + ". Choose Reload or Keep Mine first.");
}

void Document::save(const fs::path& path)
{
    if (textFault() && !path.empty())
        throw Error(ErrorKind::Input,
                    "Nothing was saved, as the notebook's text has an error. Mend it, or undo it.");
    if (!path.empty() && !path_.empty() && normal(path) == normal(path_))
        requireNoConflict(path_);
    for (const auto& entry : overlays())
        requireNoConflict(entry.first);
    if (!path.empty()) {
        const fs::path full = fs::absolute(path).lexically_normal();
        Notebook moved = whole_;
        relocate(moved, folder_, full.parent_path());
        saved_ = writeNotebook(full, moved, typed_ ? NotebookFile{whole_, typed_->text} : saved_);
        typed_.reset();
        fileDiffers_ = keptElsewhere_ = false;
        overruled_.clear();
        take(moved, variant_);
        path_ = full;
        folder_ = full.parent_path();
        trackFiles();
        emit changed();
    }
    for (const auto& [file, bytes] : overlays()) {
        io::writeFile(file, bytes);
        buffers_[file] = {bytes, bytes};
        emit changed();
    }
    undoStack_.setClean(); // ends the run of keystrokes that is being merged
}

void Document::setBuiltSources(const std::vector<SourcePart>& parts)
{
    decltype(headers_) headers;
    for (const SourcePart& part : parts)
        if (!part.file.empty() && std::ranges::count(view_.program.files, part.name) == 0)
            headers.emplace_back(part.name, normal(part.file));
    if (std::exchange(headers_, headers) == headers)
        return;
    trackFiles();
    emit changed();
}

std::string Document::bytesOnDisk(const fs::path& file) const
{
    const auto buffer = buffers_.find(file);
    return buffer == buffers_.end() ? saved_.text : buffer->second.onDisk;
}

std::set<fs::path> Document::sourceFiles() const
{
    std::set<fs::path> files;
    const auto addFilesOf = [&](const ProgramDef& program) {
        for (const std::string& name : program.files)
            files.insert(resolve(name));
    };
    addFilesOf(whole_.program);
    for (const std::string& name : whole_.python.files)
        files.insert(resolve(name));
    for (const VariantDef& variant : whole_.variants)
        if (variant.program)
            addFilesOf(*variant.program);
    for (const auto& header : headers_)
        files.insert(header.second);
    return files;
}

/// Does nothing if the file has a buffer already. A file that can't be read starts empty.
void Document::addBuffer(const fs::path& file)
{
    if (buffers_.contains(file))
        return;
    const std::string onDisk = readIfThere(file).value_or("");
    buffers_[file] = {onDisk, onDisk};
}

void Document::trackFiles()
{
    std::set<fs::path> files = sourceFiles();
    for (const fs::path& file : files)
        if (const auto bytes = buffers_.contains(file) ? std::nullopt : readIfThere(file))
            buffers_[file] = {*bytes, *bytes};

    for (const auto& entry : buffers_)
        files.insert(entry.first);
    for (const ArrayDef& array : whole_.arrays)
        if (!array.file.empty())
            files.insert(resolve(array.file));
    if (!path_.empty())
        files.insert(path_);
    watcher_.watch(files);
}

void Document::reload(const fs::path& file)
{
    const QString label = tr("Reload %1").arg(qt(file.filename().string()));
    if (file == path_) {
        saved_ = readNotebook(file);
        fileDiffers_ = false;
        editWhole(label, [this](Notebook& notebook) { notebook = saved_.notebook; });
        if (typed_)
            editText(saved_.text);
    } else {
        const std::string bytes = readSourceFile(file);
        buffers_[file].onDisk = bytes;
        pushSource(label, file, bytes, {});
    }
    conflicts_.erase(file);
    emit changed();
}

fs::path Document::keepMine(const fs::path& file)
{
    const std::string theirs = readSourceFile(file);
    fs::path copy = unusedSibling(file, "other");
    io::writeFile(copy, theirs);
    (file == path_ ? overruled_ : buffers_[file].onDisk) = theirs;
    conflicts_.erase(file);
    return copy;
}

void Document::noteConflict(const fs::path& file)
{
    conflicts_.insert(file);
    emit conflicted(file);
}

void Document::fileChanged(const fs::path& file)
{
    for (const ArrayDef& array : whole_.arrays)
        if (!array.file.empty() && resolve(array.file) == file)
            emit dataFileChanged(array.name);

    const auto buffer = buffers_.find(file);
    bool conflicts = false;
    if (file == path_ || buffer != buffers_.end()) {
        const std::optional<std::string> bytes = readIfThere(file);
        const bool isNew = bytes && *bytes != bytesOnDisk(file);
        const bool hasEdits = file == path_ ? whole_ != saved_.notebook || textFault()
                                            : buffer->second.bytes != buffer->second.onDisk;
        if (file == path_) {
            fileDiffers_ = isNew || !bytes;
        } else {
            buffer->second.missing = !bytes;
            buffer->second.onDisk = bytes.value_or(buffer->second.onDisk);
        }
        const bool isOverruled = isNew && file == path_ && *bytes == overruled_;
        conflicts = isNew && hasEdits && !isOverruled;
        if (!bytes)
            conflicts_.erase(file);
        try {
            if (isNew && !hasEdits && !isOverruled)
                reload(file);
        } catch (const Error&) {
            conflicts = true; // choosing to reload then shows the error
        }
    }
    trackFiles();
    emit changed();
    if (conflicts)
        noteConflict(file);
}

} // namespace kernelpad::ui
