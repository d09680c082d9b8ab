#include <kernelpad/io/files.h>
#include <kernelpad/model/error.h>
#include <kernelpad/notebook/edits.h>
#include <kernelpad/ui/document/change_value.h>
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

Document::Document() : folder_(fs::current_path())
{
    undoStack_.setUndoLimit(1000);
    connect(&watcher_, &FileWatcher::changed, this, &Document::fileChanged);
}

QString Document::displayName() const
{
    if (!path_.empty())
        return qt(path_.filename().string());
    return notebook_.title.empty() ? tr("Untitled") : qt(notebook_.title);
}

fs::path Document::resolve(const std::string& file) const
{
    return normal(folder_ / file);
}

void Document::reset(NotebookFile file, fs::path path, fs::path folder)
{
    undoStack_.clear();
    buffers_.clear();
    headers_.clear();
    saved_ = std::move(file);
    fileDiffers_ = false;
    notebook_ = saved_.notebook;
    path_ = std::move(path);
    folder_ = std::move(folder);
    trackFiles();
    emit replaced();
    emit changed();
}

void Document::open(const fs::path& path)
{
    const fs::path full = fs::absolute(path).lexically_normal();
    reset(readNotebook(full), full, full.parent_path());
}

void Document::save(const fs::path& path)
{
    if (!path.empty()) {
        const fs::path full = fs::absolute(path).lexically_normal();
        Notebook moved = notebook_;
        relocate(moved, folder_, full.parent_path());
        saved_ = writeNotebook(full, moved, saved_);
        fileDiffers_ = false;
        notebook_ = moved;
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

void Document::edit(const QString& label, const std::function<void(Notebook&)>& change,
                    const QString& mergeKey)
{
    Notebook after = notebook_;
    change(after);
    if (after != notebook_)
        undoStack_.push(new ChangeValue<Placed>(
            label, {notebook_, folder_}, {std::move(after), folder_},
            [this](const Placed& placed) { setNotebook(placed); }, mergeKey));
}

void Document::complete(const QString& label, const std::function<void(Notebook&)>& change)
{
    if (isNotebookModified() || !path_.empty())
        return edit(label, change);
    change(notebook_);
    saved_ = {notebook_};
    emit changed();
}

void Document::setNotebook(const Placed& placed)
{
    notebook_ = placed.first;
    relocate(notebook_, placed.second, folder_);
    trackFiles();
    emit changed();
}

std::vector<Document::Source> Document::sources() const
{
    std::vector<Source> all;
    const Overlays edited = overlays();
    const auto add = [&](const std::string& name, const fs::path& file) {
        const auto buffer = buffers_.find(file);
        if (buffer != buffers_.end() && std::ranges::count(all, file, &Source::file) == 0)
            all.push_back({name, file, buffer->second.bytes, edited.contains(file)});
    };
    const ProgramDef& program = notebook_.program;
    for (const std::string& name : program.files)
        add(name, resolve(name));
    if (all.empty() || !program.source.empty())
        all.push_back({inlineSourceName,
                       {},
                       program.source,
                       program.source != saved_.notebook.program.source});
    for (const auto& [name, file] : headers_)
        add(name, file);
    for (const auto& entry : edited)
        add(entry.first.string(), entry.first);
    return all;
}

void Document::editSource(const fs::path& file, const std::string& bytes)
{
    if (!file.empty() && !buffers_.contains(file)) {
        const std::string onDisk = readIfThere(file).value_or("");
        buffers_[file] = {onDisk, onDisk};
    }
    pushSource(tr("Typing"), file, bytes, "source " + qt(file.string()));
}

void Document::pushSource(const QString& label, const fs::path& file, const std::string& bytes,
                          const QString& mergeKey)
{
    const auto text = [this, file]() -> std::string& {
        return file.empty() ? notebook_.program.source : buffers_[file].bytes;
    };
    const auto set = [this, text, file](const std::string& value) {
        text() = value;
        emit changed();
        emit sourceChanged(file);
    };
    if (bytes != text())
        undoStack_.push(new ChangeValue<std::string>(label, text(), bytes, set, mergeKey));
}

void Document::setBuiltSources(const std::vector<SourcePart>& parts)
{
    decltype(headers_) headers;
    for (const SourcePart& part : parts)
        if (!part.file.empty() && std::ranges::count(notebook_.program.files, part.name) == 0)
            headers.emplace_back(part.name, normal(part.file));
    if (std::exchange(headers_, headers) == headers)
        return;
    trackFiles();
    emit changed();
}

Overlays Document::overlays() const
{
    Overlays edited;
    for (const auto& [file, buffer] : buffers_)
        if (buffer.bytes != buffer.onDisk || (buffer.missing && sourceFiles().contains(file)))
            edited[file] = buffer.bytes;
    return edited;
}

std::string Document::bytesOnDisk(const fs::path& file) const
{
    const auto buffer = buffers_.find(file);
    return buffer == buffers_.end() ? saved_.text : buffer->second.onDisk;
}

std::set<fs::path> Document::sourceFiles() const
{
    std::set<fs::path> files;
    for (const std::string& name : notebook_.program.files)
        files.insert(resolve(name));
    for (const auto& header : headers_)
        files.insert(header.second);
    return files;
}

void Document::trackFiles()
{
    std::set<fs::path> files = sourceFiles();
    for (const fs::path& file : files)
        if (const auto bytes = buffers_.contains(file) ? std::nullopt : readIfThere(file))
            buffers_[file] = {*bytes, *bytes};

    for (const auto& entry : buffers_)
        files.insert(entry.first);
    for (const ArrayDef& array : notebook_.arrays)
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
        edit(label, [this](Notebook& notebook) { notebook = saved_.notebook; });
    } else {
        const std::string bytes = readSourceFile(file);
        buffers_[file].onDisk = bytes;
        pushSource(label, file, bytes, {});
    }
    emit changed();
}

void Document::fileChanged(const fs::path& file)
{
    for (const ArrayDef& array : notebook_.arrays)
        if (!array.file.empty() && resolve(array.file) == file)
            emit dataFileChanged(array.name);

    const auto buffer = buffers_.find(file);
    bool conflicts = false;
    if (file == path_ || buffer != buffers_.end()) {
        const std::optional<std::string> bytes = readIfThere(file);
        const bool isNew = bytes && *bytes != bytesOnDisk(file);
        const bool hasEdits = file == path_ ? notebook_ != saved_.notebook
                                            : buffer->second.bytes != buffer->second.onDisk;
        if (file == path_) {
            fileDiffers_ = isNew || !bytes;
        } else {
            buffer->second.missing = !bytes;
            buffer->second.onDisk = bytes.value_or(buffer->second.onDisk);
        }
        conflicts = isNew && hasEdits;
        try {
            if (isNew && !hasEdits)
                reload(file);
        } catch (const Error&) {
            conflicts = true; // choosing to reload then shows the error
        }
    }
    trackFiles();
    emit changed();
    if (conflicts)
        emit conflicted(file);
}

} // namespace kernelpad::ui
