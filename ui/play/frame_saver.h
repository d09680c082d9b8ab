#pragma once

#include <QImage>
#include <QObject>
#include <QThreadPool>

#include <functional>
#include <optional>

namespace kernelpad::ui {

class Player;

/// Goes through a loop's frames, and writes a numbered PNG file of each.
class FrameSaver : public QObject {
    Q_OBJECT

public:
    /// `picture` gives the frame that is on show, or throws an Error.
    FrameSaver(Player& player, std::function<QImage()> picture, QObject* parent);

    /// Saves the passes that have been played, or all if none has. For "heat.png" the files are
    /// heat-0000.png and so on, under another stem if any would replace a file.
    void start(const QString& path);

signals:
    void reported(const QString& text, bool isError);

private:
    void saveFrame();
    void frameWritten(const QString& error);
    void finish(const QString& error);

    Player& player_;
    std::function<QImage()> picture_;
    QString stem_;
    std::optional<std::size_t> wanted_; ///< the pass of the next picture, while it is saving
    std::size_t last_ = 0;
    std::size_t stride_ = 1;
    std::size_t saved_ = 0;
    bool isWriting_ = false;
    QThreadPool writer_;
};

} // namespace kernelpad::ui
