#pragma once

#include <kernelpad/model/diagnostic.h>

#include <QListWidget>

namespace kernelpad::ui {

/// Messages under the source lines that they are about, wrapped to the list's width.
class FindingList : public QListWidget {
    Q_OBJECT

public:
    FindingList();

    /// Starts the group of a line. It and the messages after it lead there; with line 0, nowhere.
    void addHeading(const QString& title, const QString& code = {}, const std::string& file = {},
                    int line = 0);
    void addMessage(Severity severity, const QString& message, const QString& detail = {});
    void setDimmed(bool dimmed);
    bool isDimmed() const { return dimmed_; }

signals:
    /// A click or Enter.
    void placeActivated(const std::string& file, int line, int column);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void activate(const QListWidgetItem* item);

    bool dimmed_ = false;
};

} // namespace kernelpad::ui
