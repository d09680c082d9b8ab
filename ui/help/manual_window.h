#pragma once

#include <QSplitter>
#include <QUrl>

class QListWidget;
class QTextBrowser;

namespace kernelpad::ui {

/// The README and the pages of docs/, which are compiled into the program, in a window of their
/// own.
class ManualWindow : public QSplitter {
public:
    explicit ManualWindow(QWidget* parent = nullptr);

    /// A path from the top of the source tree, perhaps with a heading: "docs/window.md#keys". False
    /// if there is no such page or heading.
    bool showPage(const QString& page);

private:
    bool follow(const QUrl& url);

    QListWidget* contents_;
    QTextBrowser* page_;
    QUrl current_;
};

} // namespace kernelpad::ui
