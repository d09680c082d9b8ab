#pragma once

#include <QImage>
#include <QWidget>

#include <functional>

class QLabel;
class QMenu;
class QSlider;

namespace kernelpad::ui {

class Document;
class FrameSaver;
class Player;
class Session;

/// The controls of a notebook's loop, under the plots, and a line on what the mouse does there. It
/// takes no room if the notebook has neither. Its actions are those for the window's menu.
class PlayBar : public QWidget {
    Q_OBJECT

public:
    /// `picture` gives the frame that is on show, to be saved.
    PlayBar(Document& document, Session& session, Player& player, std::function<QImage()> picture);

private:
    QAction* addMove(const char* name, const QString& title, const QKeySequence& key,
                     const std::function<void()>& move);
    void fillMenu(QMenu* menu);
    void refresh();

    Document& document_;
    Player& player_;
    FrameSaver* saver_;
    QAction* play_ = nullptr;
    QAction* save_ = nullptr;
    QWidget* controls_ = nullptr;
    QSlider* passes_;
    QLabel* count_;
    QLabel* note_;
    QString report_; ///< of the saving of frames
    bool reportIsError_ = false;
    bool showsPause_ = false;
};

} // namespace kernelpad::ui
