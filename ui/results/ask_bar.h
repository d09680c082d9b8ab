#pragma once

#include <kernelpad/protocol/ask_messages.h>
#include <kernelpad/protocol/client.h>
#include <kernelpad/ui/plots/plot_item.h>

#include <QWidget>

class QLabel;
class QLineEdit;

namespace kernelpad::ui {

class Document;
class Session;

/// A line for an expression over the arrays on show. A value appears below it, and an array among
/// the plots. The answers follow later runs and frames.
class AskBar : public QWidget {
    Q_OBJECT

public:
    /// `beside` goes at the end of the line.
    AskBar(Document& document, Session& session, QWidget* beside);

    /// The latest few answers that are arrays.
    std::vector<PlotItem> plotItems() const;

signals:
    void itemsChanged();
    /// The user has asked for this array.
    void plotWanted(const QString& name);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void ask();
    void follow();
    void send();
    void take(const Ending& ending);
    void forget();

    Document& document_;
    Session& session_;
    Client worker_;
    QLineEdit* line_;
    QLabel* answer_;
    QStringList history_;
    qsizetype recalled_ = 0;
    std::string question_;
    bool isNew_ = false;            ///< `question_` has had no answer yet
    std::vector<AskResult> arrays_; ///< the latest first
    AskRequest asked_;
    bool isStale_ = false;
};

} // namespace kernelpad::ui
