#pragma once

#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/problem.h>
#include <kernelpad/ui/document/file_watcher.h>

#include <QUndoStack>

namespace kernelpad::ui {

using Overlays = std::map<std::filesystem::path, std::string>;

/// "k.cl" and "fast" give "k.fast.cl" or, if that is taken, "k.fast-2.cl".
std::filesystem::path unusedSibling(const std::filesystem::path& file, const std::string& tag);

/// What the editor and `sourceChanged` call the notebook's own text.
inline constexpr auto notebookTextName = "notebook text";

/// The open notebook with its source files, and the one undo stack for them all. Calls that touch a
/// file throw an Error, and then change nothing.
class Document : public QObject {
    Q_OBJECT

public:
    struct Source {
        std::string name;           ///< as diagnostics call it
        std::filesystem::path file; ///< empty for a `source` of the notebook's own
        std::string bytes;
        bool modified = false;
        bool isPython = false;
    };

    Document();

    /// The notebook with the current variant applied: what the cells show, and what runs.
    const Notebook& notebook() const { return view_; }
    /// The notebook as its file stores it, with all the variants.
    const Notebook& whole() const { return whole_; }
    /// The current one of `variantNames`.
    const std::string& variant() const { return variant_; }
    /// Switches variant, without an undo step. Undo and redo return to the variant in which an edit
    /// was made.
    void showVariant(const std::string& name);
    /// Empty until the notebook has a file.
    const std::filesystem::path& path() const { return path_; }
    /// The folder that the notebook's relative paths start from.
    const std::filesystem::path& folder() const { return folder_; }
    QString displayName() const;
    /// Whether the notebook or any source file has unsaved changes.
    bool isModified() const { return isNotebookModified() || !overlays().empty(); }
    bool isNotebookModified() const;
    /// Marks a notebook that something else stores after each change, so that it never counts as
    /// modified. `reset` and saving to a file clear the mark.
    void setKeptElsewhere(bool kept);
    QUndoStack& undoStack() { return undoStack_; }

    /// Starts afresh on this notebook, which counts as saved.
    void reset(NotebookFile file, std::filesystem::path path, std::filesystem::path folder);
    void open(const std::filesystem::path& path);
    /// Saves the edited source files, and the notebook to `path` unless that is empty. A file that
    /// another program has changed meanwhile is refused, until `reload` or `keepMine` settles that.
    void save(const std::filesystem::path& path);

    /// Changes `notebook()` as one step of the undo stack. A part that the current variant shares
    /// changes for all that share it. See ChangeValue for `mergeKey`.
    void edit(const QString& label, const std::function<void(Notebook&)>& change,
              const QString& mergeKey = {});
    /// Applies a problem's fix to the current variant or to a source file.
    void apply(const Place& place, const Fix& fix);
    /// Changes `whole()`, and goes on to `variant` if that is given.
    void editWhole(const QString& label, const std::function<void(Notebook&)>& change,
                   const std::optional<std::string>& variant = {});
    /// An edit that Kernelpad makes by itself. An unchanged notebook without a file stays
    /// unmodified.
    void complete(const QString& label, const std::function<void(Notebook&)>& change);

    /// The program's files, its own source, the headers, the Python, and any other file with
    /// unsaved edits.
    std::vector<Source> sources() const;
    void editSource(const std::filesystem::path& file, const std::string& bytes);
    /// Replaces the Python that is stored in the notebook itself.
    void editPython(const std::string& text);
    /// The whole notebook as its file would have it, or as the user has typed it.
    std::string text() const;
    /// A text that can't be read leaves the notebook as it was, and is kept until the next edit.
    void editText(const std::string& text);
    /// Why the typed text can't be read. Its line is 0 if no one line is at fault.
    std::optional<Diagnostic> textFault() const { return typed_ ? typed_->fault : std::nullopt; }
    /// Takes the files that the last build read, so that its headers are shown and watched too.
    void setBuiltSources(const std::vector<SourcePart>& parts);
    /// The source files with unsaved edits, or that are in use but gone from the disk.
    Overlays overlays() const;
    /// The text of every source file that any variant is known to use, edited or not.
    Overlays sourceTexts() const;

    /// The notebook's file or a source file, as it was when it was last read or saved.
    std::string bytesOnDisk(const std::filesystem::path& file) const;
    /// Takes the notebook or a source file as it now is on disk. This can be undone.
    void reload(const std::filesystem::path& file);
    /// Lets the next save replace the file as it now is on disk. Returns a new copy of that
    /// version.
    std::filesystem::path keepMine(const std::filesystem::path& file);
    /// Records that the file's edits here started from another version than the one on disk.
    void noteConflict(const std::filesystem::path& file);
    /// A path of the notebook, made absolute.
    std::filesystem::path resolve(const std::string& file) const;

signals:
    /// Another notebook has taken this one's place. `changed` follows.
    void replaced();
    void changed();
    /// After `changed`, if that was about the text of a source. The notebook's own are
    /// `inlineSourceName` and `inlinePythonName` here.
    void sourceChanged(const std::filesystem::path& file);
    void dataFileChanged(const std::string& array);
    /// Another program has changed a file that has unsaved edits here.
    void conflicted(const std::filesystem::path& file);

private:
    struct Buffer {
        std::string bytes;
        std::string onDisk;
        bool missing = false; ///< its file has gone, so this may be the only copy
    };

    struct TypedText {
        std::string text;
        std::optional<Diagnostic> fault;

        bool operator==(const TypedText&) const = default;
    };

    struct State {
        Notebook whole;
        std::filesystem::path folder; ///< so that the state stays right after Save As
        std::string variant;
        std::optional<TypedText> typed;

        bool operator==(const State&) const = default;
    };

    void take(Notebook whole, const std::string& variant);
    /// `typedIn` names the source that the user typed in, if the edit came from the editor.
    void push(const QString& label, Notebook after, const std::string& variant,
              const QString& mergeKey, const char* typedIn = nullptr,
              std::optional<TypedText> typed = {});
    void pushSource(const QString& label, const std::filesystem::path& file,
                    const std::string& bytes, const QString& mergeKey);
    std::set<std::filesystem::path> sourceFiles() const;
    void addBuffer(const std::filesystem::path& file);
    void trackFiles();
    void requireNoConflict(const std::filesystem::path& file);
    void fileChanged(const std::filesystem::path& file);

    Notebook whole_;
    std::string variant_;
    Notebook view_;
    std::optional<TypedText> typed_; ///< if the last edit was of the notebook's text
    bool keptElsewhere_ = false;
    NotebookFile saved_;
    bool fileDiffers_ = false; ///< another program has changed or removed the notebook's file
    std::filesystem::path path_;
    std::filesystem::path folder_;
    std::map<std::filesystem::path, Buffer> buffers_;
    std::vector<std::pair<std::string, std::filesystem::path>> headers_;
    std::set<std::filesystem::path> conflicts_;
    std::string overruled_; ///< the other program's notebook that the user chose to replace
    QUndoStack undoStack_;
    FileWatcher watcher_;
};

} // namespace kernelpad::ui
