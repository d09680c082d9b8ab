#pragma once

#include <kernelpad/model/source.h>
#include <kernelpad/notebook/file.h>
#include <kernelpad/ui/document/file_watcher.h>

#include <QUndoStack>

namespace kernelpad::ui {

using Overlays = std::map<std::filesystem::path, std::string>;

/// The open notebook with its source files, and the one undo stack for them all. Calls that touch a
/// file throw an Error, and then change nothing.
class Document : public QObject {
    Q_OBJECT

public:
    struct Source {
        std::string name;           ///< as diagnostics call it
        std::filesystem::path file; ///< empty for the notebook's own `source`
        std::string bytes;
        bool modified = false;
    };

    Document();

    const Notebook& notebook() const { return notebook_; }
    /// Empty until the notebook has a file.
    const std::filesystem::path& path() const { return path_; }
    /// Where the notebook's own paths start.
    const std::filesystem::path& folder() const { return folder_; }
    QString displayName() const;
    /// In any way: the notebook, or a source file.
    bool isModified() const { return isNotebookModified() || !overlays().empty(); }
    bool isNotebookModified() const { return fileDiffers_ || notebook_ != saved_.notebook; }
    QUndoStack& undoStack() { return undoStack_; }

    /// Starts afresh on this notebook, which counts as saved.
    void reset(NotebookFile file, std::filesystem::path path, std::filesystem::path folder);
    void open(const std::filesystem::path& path);
    /// Saves the edited source files, and the notebook to `path` unless that is empty.
    void save(const std::filesystem::path& path);

    /// Changes the notebook as one step of the undo stack. See ChangeValue for `mergeKey`.
    void edit(const QString& label, const std::function<void(Notebook&)>& change,
              const QString& mergeKey = {});
    /// For what Kernelpad itself fills in: a notebook that had no changes to save still has none.
    void complete(const QString& label, const std::function<void(Notebook&)>& change);

    /// The program's files, its own source, the headers, and any other file with unsaved edits.
    std::vector<Source> sources() const;
    void editSource(const std::filesystem::path& file, const std::string& bytes);
    /// What the last build read, of which the headers are then shown, edited and watched too.
    void setBuiltSources(const std::vector<SourcePart>& parts);
    /// The source files with unsaved edits, or that are in use but gone from the disk.
    Overlays overlays() const;

    /// The notebook's file or a source file, as it was when it was last read or saved.
    std::string bytesOnDisk(const std::filesystem::path& file) const;
    /// Takes the notebook or a source file as it now is on disk. This can be undone.
    void reload(const std::filesystem::path& file);
    /// A path of the notebook, made absolute.
    std::filesystem::path resolve(const std::string& file) const;

signals:
    /// Another notebook has taken this one's place. `changed` follows.
    void replaced();
    void changed();
    /// After `changed`, if that was about the text of a source.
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

    /// With its folder, so that a step of the undo stack stays right after Save As.
    using Placed = std::pair<Notebook, std::filesystem::path>;

    void setNotebook(const Placed& placed);
    void pushSource(const QString& label, const std::filesystem::path& file,
                    const std::string& bytes, const QString& mergeKey);
    std::set<std::filesystem::path> sourceFiles() const;
    void trackFiles();
    void fileChanged(const std::filesystem::path& file);

    Notebook notebook_;
    NotebookFile saved_;
    bool fileDiffers_ = false; ///< another program has changed or removed the notebook's file
    std::filesystem::path path_;
    std::filesystem::path folder_;
    std::map<std::filesystem::path, Buffer> buffers_;
    std::vector<std::pair<std::string, std::filesystem::path>> headers_;
    QUndoStack undoStack_;
    FileWatcher watcher_;
};

} // namespace kernelpad::ui
