#pragma once

#include <QThreadPool>

#include <optional>
#include <string>
#include <vector>

class QWidget;

namespace kernelpad::ui {

class Banners;
class Document;
class NotebookPage;
class Session;

/// Takes array files into the notebook, and saves arrays' values. Errors are shown as banners.
class ArrayCommands : public QObject {
public:
    ArrayCommands(Document& document, Session& session, NotebookPage& page, Banners& banners,
                  QWidget* window);

    /// For a file dialog: "*.npy *.npz …"
    static QString patterns();

    /// Previews each file, for the array that it is likeliest to be meant for.
    void load(const QStringList& files);
    /// Asks for a file to load into `array`. An empty name means a new array; without a name, the
    /// likeliest array is offered.
    void chooseAndLoad(const std::optional<std::string>& array);
    void saveAll();

private:
    std::string likelyTarget(const QString& file, bool isOnlyFile) const;
    void preview(const QString& file, const std::string& array);
    void save(const std::vector<std::string>& names);

    Document& document_;
    Session& session_;
    NotebookPage& page_;
    Banners& banners_;
    QWidget* window_;
    QThreadPool writer_; ///< arrays may be large
};

} // namespace kernelpad::ui
