#pragma once

#include <kernelpad/model/source/diagnostic.h>

#include <QListWidget>

namespace kernelpad::ui {

QColor severityColor(Severity severity, const QPalette& palette);
QIcon severityIcon(Severity severity, const QPalette& palette);

/// The compiler's messages, or Check's. Each is wrapped to the list's width, and leads to its line.
class MessageList : public QListWidget {
    Q_OBJECT

public:
    explicit MessageList(const QString& name);

    /// A message with its own place, which is shown on its right.
    void addDiagnostic(const Diagnostic& diagnostic, const QString& detail = {});
    /// Starts a group. A click on it or on its messages goes to `line`, unless that is 0.
    void addHeading(const QString& title, const QString& code = {}, const std::string& file = {},
                    int line = 0);
    void addMessage(Severity severity, const QString& message, const QString& detail = {});
    void setDimmed(bool dimmed);
    bool isDimmed() const { return dimmed_; }

signals:
    /// A click or Enter.
    void placeActivated(const std::string& file, int line, int column);
    /// Emitted right after `placeActivated`.
    void rowActivated(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void activate(const QListWidgetItem* item);

    bool dimmed_ = false;
};

} // namespace kernelpad::ui
