#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/play/frame_saver.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/plots/picture_file.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QDir>
#include <QRegularExpression>

namespace kernelpad::ui {

FrameSaver::FrameSaver(Player& player, std::function<QImage()> picture, QObject* parent)
    : QObject(parent), player_(player), picture_(std::move(picture))
{
    connect(&player, &Player::arrived, this, &FrameSaver::saveFrame);
    connect(&player, &Player::interrupted, this, [this] { finish({}); });
    connect(&player, &Player::changed, this, [this] {
        if (wanted_ && (player_.isPlaying() || !player_.pass()))
            finish({});
    });
}

void FrameSaver::start(const QString& path)
{
    const QFileInfo file(path);
    const QStringList there = file.dir().entryList(QDir::Files);
    const auto isTaken = [&](const QString& name) {
        const QRegularExpression frame('^' + QRegularExpression::escape(name) + R"(-\d{4,}\.png$)");
        return there.indexOf(frame) >= 0;
    };
    QString name = file.completeBaseName();
    for (int number = 2; isTaken(name); ++number)
        name = QString("%1-%2").arg(file.completeBaseName()).arg(number);
    stem_ = file.dir().filePath(name);
    last_ = player_.passesPlayed() > 0 ? player_.passesPlayed() : player_.passLimit();
    stride_ = player_.passesPerFrame();
    saved_ = 0;
    const bool isThere = player_.pass() == 0;
    player_.goTo(0);
    wanted_ = 0;
    if (isThere)
        saveFrame();
}

void FrameSaver::saveFrame()
{
    if (!wanted_ || isWriting_)
        return;
    // The loop has ended early, or the user has gone to another pass. This frame is the last.
    if (player_.pass() != wanted_)
        last_ = 0;
    try {
        const QString path = stem_ + QString("-%1.png").arg(saved_, 4, 10, QChar('0'));
        writer_.start([this, image = picture_(), path] {
            QString error;
            try {
                writePng(image, path);
            } catch (const Error& failure) {
                error = failure.what();
            }
            QMetaObject::invokeMethod(this, [this, error] { frameWritten(error); });
        });
        isWriting_ = true;
    } catch (const Error& error) {
        finish(error.what());
    }
}

void FrameSaver::frameWritten(const QString& error)
{
    isWriting_ = false;
    saved_ += error.isEmpty() ? 1 : 0;
    if (!wanted_ || !error.isEmpty() || *wanted_ >= last_)
        return finish(error);
    emit reported(tr("Saving frame %1…").arg(saved_), false);
    wanted_ = std::min(*wanted_ + stride_, last_);
    player_.goTo(*wanted_);
}

void FrameSaver::finish(const QString& error)
{
    if (std::exchange(wanted_, std::nullopt))
        emit reported(
            error.isEmpty()
                ? tr("Saved %1, from %2-0000.png on.").arg(qt(formatCount(saved_, "frame")), stem_)
                : error,
            !error.isEmpty());
}

} // namespace kernelpad::ui
