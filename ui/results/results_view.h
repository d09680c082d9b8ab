#pragma once

#include <kernelpad/ui/plots/plot_item.h>

#include <QWidget>

class QSplitter;

namespace kernelpad::ui {

class AskBar;
class Document;
class PlayBar;
class Player;
class PlotPanel;
class Session;

/// The arrays of the last run or frame, in one plot or two, with Play and Ask below.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    ResultsView(Document& document, Session& session, Player& player);

    PlotPanel& plots() const { return *panels_.front(); }
    /// Null until it is first wanted.
    PlotPanel* secondPlots() const { return panels_.size() > 1 ? panels_.back() : nullptr; }
    QWidget& askLine() const;
    QList<QAction*> playActions() const;
    QAction* sideBySideAction() const { return sideBySide_; }
    /// The notebook's arrays, and then the answers.
    std::vector<PlotItem> items() const;

signals:
    /// Forwarded from both plot panels.
    void saveRequested(const QString& name);
    void whyAsked(const QString& name, std::size_t flatIndex);

private:
    void addPanel();
    void showSecond(bool shown);
    void updateMouseDriving();
    void refresh();

    Document& document_;
    Session& session_;
    Player& player_;
    QSplitter* row_;
    std::vector<PlotPanel*> panels_;
    QAction* sideBySide_;
    PlayBar* play_;
    AskBar* ask_ = nullptr;
};

} // namespace kernelpad::ui
