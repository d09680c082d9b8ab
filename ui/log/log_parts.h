#pragma once

#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QEvent>
#include <QLabel>

// Small pieces that the Build, Output and Check tabs share.

namespace kernelpad::ui {

/// A lower kind of `makeBar`.
inline QFrame* makeSlimBar(LayoutParts parts)
{
    return makeFrame("bar", rowLayout(parts, {.margins = {8, 2, 6, 2}, .spacing = 4}));
}

/// Centred text that fills a page while there is nothing else to show.
inline QLabel* makePageHint(const QString& text = {})
{
    QLabel* hint = makeWrappedLabel(text, "muted");
    hint->setAlignment(Qt::AlignCenter);
    hint->setBackgroundRole(QPalette::Base);
    hint->setAutoFillBackground(true);
    return hint;
}

/// An icon and a line of text that say how a job stands. The icon's colour follows the theme.
class StatusLine : public QWidget {
public:
    struct State {
        const char* icon;
        QColor Colors::*tone;
    };
    static constexpr State notRun{"not-run", &Colors::muted};
    static constexpr State running{"running", &Colors::accent};
    static constexpr State done{"done", &Colors::success};
    static constexpr State warned{"warning", &Colors::warning};
    static constexpr State failed{"error", &Colors::error};
    static constexpr State stale{"stale", &Colors::muted};

    explicit StatusLine(const QString& name)
    {
        label_->setAccessibleName(name);
        label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        setLayout(rowLayout({icon_, {label_, 1}}, {.spacing = 8}));
    }

    QLabel& label() const { return *label_; }

    void setStatus(State state, const QString& text)
    {
        state_ = state;
        icon_->setPixmap(icon(state.icon, colorsOf(palette()).*state.tone)
                             .pixmap(QSize(16, 16), devicePixelRatioF()));
        label_->setText(text);
    }

protected:
    void changeEvent(QEvent* event) override
    {
        if (event->type() == QEvent::PaletteChange)
            setStatus(state_, label_->text());
        QWidget::changeEvent(event);
    }

private:
    State state_ = notRun;
    QLabel* icon_ = new QLabel;
    QLabel* label_ = makeLabel();
};

} // namespace kernelpad::ui
