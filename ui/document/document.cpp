#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/variants.h>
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

Document::Document() : folder_(fs::current_path())
{
    undoStack_.setUndoLimit(1000);
    connect(&watcher_, &FileWatcher::changed, this, &Document::fileChanged);
}

QString Document::displayName() const
{
    if (!path_.empty())
        return qt(path_.filename().string());
    return whole_.title.empty() ? tr("Untitled") : qt(whole_.title);
}

bool Document::isNotebookModified() const
{
    return !keptElsewhere_ &&
           (fileDiffers_ || whole_ != saved_.notebook || (typed_ && typed_->text != saved_.text));
}

void Document::setKeptElsewhere(bool kept)
{
    if (std::exchange(keptElsewhere_, kept) != kept)
        emit changed();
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
    conflicts_.clear();
    overruled_.clear();
    typed_.reset();
    saved_ = std::move(file);
    fileDiffers_ = keptElsewhere_ = false;
    take(saved_.notebook, {});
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

void Document::edit(const QString& label, const std::function<void(Notebook&)>& change,
                    const QString& mergeKey)
{
    Notebook after = whole_;
    editVariant(after, variant_, change);
    push(label, std::move(after), variant_, mergeKey);
}

void Document::apply(const Place& place, const Fix& fix)
{
    if (fix.source && !fix.source->file.empty())
        pushSource(qt(fix.label), resolve(fix.source->file), fix.source->bytes, {});
    else
        edit(qt(fix.label), [&](Notebook& notebook) { applyFix(notebook, place, fix); });
}

void Document::editWhole(const QString& label, const std::function<void(Notebook&)>& change,
                         const std::optional<std::string>& variant)
{
    Notebook after = whole_;
    change(after);
    push(label, std::move(after), variant.value_or(variant_), {});
    showVariant(variant.value_or(variant_));
}

void Document::complete(const QString& label, const std::function<void(Notebook&)>& change)
{
    if (isNotebookModified() || !path_.empty())
        return edit(label, change);
    editVariant(whole_, variant_, change);
    saved_ = {whole_};
    take(whole_, variant_);
    emit changed();
}

void Document::showVariant(const std::string& name)
{
    if (name == variant_)
        return;
    take(whole_, name);
    emit changed();
}

void Document::take(Notebook whole, const std::string& variant)
{
    const std::vector<std::string> names = variantNames(whole);
    const std::string shown = std::ranges::count(names, variant) > 0 ? variant : names.front();
    if (std::exchange(variant_, shown) != shown)
        headers_.clear();
    whole_ = std::move(whole);
    view_ = withVariant(whole_, variant_);
}

void Document::push(const QString& label, Notebook after, const std::string& variant,
                    const QString& mergeKey, const char* typedIn, std::optional<TypedText> typed)
{
    const auto set = [this, typedIn](State state) {
        relocate(state.whole, state.folder, folder_);
        typed_ = state.folder == folder_ ? std::move(state.typed) : std::nullopt;
        take(std::move(state.whole), state.variant);
        if (!typedIn || typedIn == std::string_view(notebookTextName))
            trackFiles();
        emit changed();
        if (typedIn)
            emit sourceChanged(typedIn);
    };
    if (after != whole_ || typed)
        undoStack_.push(new ChangeValue<State>(
            label, {whole_, folder_, variant_, typed_},
            {std::move(after), folder_, variant, std::move(typed)}, set,
            mergeKey.isEmpty() ? mergeKey : mergeKey + " in " + qt(variant)));
}

std::vector<Document::Source> Document::sources() const
{
    std::vector<Source> all;
    const Overlays edited = overlays();
    const auto add = [&](const std::string& name, const fs::path& file, bool isPython = false) {
        const auto buffer = buffers_.find(file);
        if (buffer != buffers_.end() && std::ranges::count(all, file, &Source::file) == 0)
            all.push_back({name, file, buffer->second.bytes, edited.contains(file), isPython});
    };
    const ProgramDef& program = view_.program;
    for (const std::string& name : program.files)
        add(name, resolve(name));
    const VariantDef* variant = findNamed(saved_.notebook.variants, variant_);
    const ProgramDef& saved =
        variant && variant->program ? *variant->program : saved_.notebook.program;
    if (all.empty() || !program.source.empty())
        all.push_back({inlineSourceName, {}, program.source, program.source != saved.source});
    for (const auto& [name, file] : headers_)
        add(name, file);
    const PythonDef& python = view_.python;
    for (const std::string& name : python.files)
        add(name, resolve(name), true);
    if (!python.source.empty() || (python.files.empty() && callsPython(view_)))
        all.push_back({inlinePythonName,
                       {},
                       python.source,
                       python.source != saved_.notebook.python.source,
                       true});
    for (const auto& entry : edited)
        add(entry.first.string(), entry.first);
    return all;
}

void Document::editSource(const fs::path& file, const std::string& bytes)
{
    if (file.empty()) {
        Notebook after = whole_;
        editVariant(after, variant_, [&](Notebook& notebook) { notebook.program.source = bytes; });
        return push(tr("Typing"), std::move(after), variant_, "source", inlineSourceName);
    }
    if (!buffers_.contains(file)) {
        const std::string onDisk = readIfThere(file).value_or("");
        buffers_[file] = {onDisk, onDisk};
    }
    pushSource(tr("Typing"), file, bytes, "source " + qt(file.string()));
}

void Document::editPython(const std::string& text)
{
    Notebook after = whole_;
    after.python.source = text;
    push(tr("Typing"), std::move(after), variant_, "python", inlinePythonName);
}

std::string Document::text() const
{
    if (typed_)
        return typed_->text;
    return whole_ == saved_.notebook && !saved_.text.empty() ? saved_.text : formatNotebook(whole_);
}

void Document::editText(const std::string& text)
{
    Notebook after = whole_;
    TypedText typed{text};
    try {
        after = parseNotebook(text, "The text");
    } catch (const LineError& error) {
        typed.fault = {.file = notebookTextName, .line = error.line(), .message = error.cause()};
    } catch (const Error& error) {
        typed.fault = {.file = notebookTextName, .message = error.what()};
    }
    push(tr("Typing"), std::move(after), variant_, "text", notebookTextName, std::move(typed));
}

void Document::pushSource(const QString& label, const fs::path& file, const std::string& bytes,
                          const QString& mergeKey)
{
    const auto set = [this, file, variant = variant_](const std::string& value) {
        buffers_[file].bytes = value;
        if (variant != variant_)
            take(whole_, variant);
        emit changed();
        emit sourceChanged(file);
    };
    if (const std::string& before = buffers_[file].bytes; bytes != before)
        undoStack_.push(new ChangeValue<std::string>(label, before, bytes, set, mergeKey));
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

Overlays Document::overlays() const
{
    Overlays edited;
    for (const auto& [file, buffer] : buffers_)
        if (buffer.bytes != buffer.onDisk || (buffer.missing && sourceFiles().contains(file)))
            edited[file] = buffer.bytes;
    return edited;
}

Overlays Document::sourceTexts() const
{
    Overlays texts;
    for (const auto& [file, buffer] : buffers_)
        texts[file] = buffer.bytes;
    return texts;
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
