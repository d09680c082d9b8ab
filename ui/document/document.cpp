#include <kernelpad/model/basics/error.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/ui/document/change_value.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {

Document::Document() : folder_(std::filesystem::current_path())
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

void Document::reset(NotebookFile file, std::filesystem::path path, std::filesystem::path folder)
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
    const auto add = [&](const std::string& name, const std::filesystem::path& file,
                         bool isPython = false) {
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

void Document::editSource(const std::filesystem::path& file, const std::string& bytes)
{
    if (file.empty()) {
        Notebook after = whole_;
        editVariant(after, variant_, [&](Notebook& notebook) { notebook.program.source = bytes; });
        return push(tr("Typing"), std::move(after), variant_, "source", inlineSourceName);
    }
    addBuffer(file);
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

void Document::pushSource(const QString& label, const std::filesystem::path& file,
                          const std::string& bytes, const QString& mergeKey)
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

} // namespace kernelpad::ui
