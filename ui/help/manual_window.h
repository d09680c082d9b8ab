#pragma once

#include <QSplitter>
#include <QUrl>

class QListWidget;
class QTextBrowser;

namespace kernelpad::ui {

/// The README and the pages of docs/, which are compiled into the program, in a window of their
/// own.
class ManualWindow : public QSplitter {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent = nullptr);

    /// A path from the top of the source tree, perhaps with a heading: "docs/window.md#keys". False
    /// if there is no such page or heading.
    bool showPage(const QString& page);

signals:
    /// A link to one of the manual's notebooks was followed.
    void notebookChosen(const QString& text);

private:
    bool follow(const QUrl& url);

    QListWidget* contents_;
    QTextBrowser* page_;
    QUrl current_;
};

} // namespace kernelpad::ui
