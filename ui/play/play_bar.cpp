#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/play/frame_saver.h>
#include <kernelpad/ui/play/play_bar.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QToolButton>

namespace kernelpad::ui {

PlayBar::PlayBar(Document& document, Session& session, Player& player,
                 std::function<QImage()> picture)
    : document_(document), player_(player),
      saver_(new FrameSaver(player, std::move(picture), this)), passes_(makeSlider()),
      count_(makeLabel({}, "muted")), note_(makeWrappedLabel({}, "muted"))
{
    play_ = addMove("play", tr("Play or Pause the L&oop"), Qt::CTRL | Qt::Key_P,
                    [this] { player_.isPlaying() ? player_.pause() : player_.play(); });
    QAction* back = addMove("step-back", tr("One Pass Back"), Qt::CTRL | Qt::Key_BracketLeft,
                            [this] { player_.step(-1); });
    QAction* on = addMove("step", tr("One Pass On"), Qt::CTRL | Qt::Key_BracketRight,
                          [this] { player_.step(1); });
    save_ = addMove("save", tr("Save Frames…"), {}, [this] {
        const QString path =
            askWhereToSave(this, tr("Save Frames"), qt((document_.folder() / "frame").string()),
                           {tr("Numbered PNG pictures (*.png)")});
        if (!path.isEmpty())
            saver_->start(path);
    });
    QToolButton* play = makeActionButton(play_);
    play->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    play_->setIconText(tr("Play"));

    passes_->setObjectName("passes");
    passes_->setAccessibleName(tr("Pass of the loop"));
    count_->setObjectName("passCount");
    count_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    note_->setObjectName("playNote");
    note_->setMinimumWidth(1);
    note_->setContentsMargins(10, 2, 10, 2);
    controls_ = widgetWith(rowLayout({play,
                                      makeActionButton(back),
                                      makeActionButton(on),
                                      {passes_, 1},
                                      count_,
                                      makeMenuButton("more", tr("Speed, and saving frames"),
                                                     [this](QMenu* menu) { fillMenu(menu); })},
                                     {.margins = {6, 2, 6, 0}, .spacing = 3}));
    setLayout(columnLayout({controls_, note_}, tight));

    connect(passes_, &QSlider::valueChanged, this,
            [this](int pass) { player_.goTo(static_cast<std::size_t>(pass)); });
    connect(saver_, &FrameSaver::reported, this, [this](const QString& text, bool isError) {
        std::tie(report_, reportIsError_) = std::pair(text, isError);
        refresh();
    });
    connect(&document, &Document::changed, this, [this] { report_.clear(); });
    connect(&player, &Player::changed, this, &PlayBar::refresh);
    connect(&session, &Session::stateChanged, this, &PlayBar::refresh);
    refresh();
}

QAction* PlayBar::addMove(const char* name, const QString& title, const QKeySequence& key,
                          const std::function<void()>& move)
{
    QAction* action = addAction(icon(name), title, key, this, [this, move] {
        report_.clear();
        move();
    });
    action->setObjectName(name);
    action->setIconVisibleInMenu(false);
    action->setToolTip(withKey(action->iconText(), key));
    return action;
}

void PlayBar::fillMenu(QMenu* menu)
{
    menu->clear();
    for (const int speed : {2, 10, 30, 60, 240, 1200, 6000}) {
        QAction* choice =
            menu->addAction(tr("Up to %1 passes a second").arg(qt(formatCount(speed))), this,
                            [this, speed] { player_.setSpeed(speed); });
        choice->setCheckable(true);
        choice->setChecked(speed == player_.speed());
    }
    menu->addSeparator();
    menu->addAction(save_);
}

void PlayBar::refresh()
{
    const bool hasLoop = playedLoop(document_.notebook()).has_value();
    controls_->setVisible(hasLoop);
    for (QAction* action : actions())
        action->setEnabled(hasLoop);
    if (std::exchange(showsPause_, player_.isPlaying()) != player_.isPlaying()) {
        play_->setIcon(icon(showsPause_ ? "pause" : "play"));
        play_->setIconText(showsPause_ ? tr("Pause") : tr("Play"));
    }

    const std::size_t limit = player_.passLimit();
    const QSignalBlocker quiet(passes_);
    passes_->setMaximum(static_cast<int>(std::min<std::size_t>(limit, INT_MAX)));
    passes_->setPageStep(std::max(passes_->maximum() / 10, 1));
    if (!passes_->isSliderDown())
        passes_->setValue(
            static_cast<int>(std::min<std::size_t>(player_.pass().value_or(0), INT_MAX)));
    const QString all = qt(formatCount(limit));
    count_->setText(player_.pass() ? tr("%1 of %2").arg(qt(formatCount(*player_.pass())), all)
                                   : tr("%1 passes").arg(all));
    // A fixed size keeps each frame from laying out the panel again.
    count_->setFixedSize(fontMetrics().horizontalAdvance(tr("%1 of %1 0").arg(all)) +
                             (limit < 1000 ? fontMetrics().horizontalAdvance("00") : 0),
                         fontMetrics().height());

    QString mouse = qt(describeMouse(document_.notebook()));
    if (!mouse.isEmpty() && !player_.followsEdits())
        mouse = hasLoop ? tr("Press Play, and the picture follows the mouse")
                        : tr("Turn on Live, and the picture follows the mouse");
    const bool isError = !player_.fault().isEmpty() || (reportIsError_ && !report_.isEmpty());
    showOrHide(note_,
               !player_.fault().isEmpty() ? player_.fault().section('\n', 0, 1)
               : !report_.isEmpty()       ? report_
                                          : mouse,
               isError ? "error" : "muted");
}

} // namespace kernelpad::ui
