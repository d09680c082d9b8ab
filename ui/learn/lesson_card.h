#pragma once

#include <kernelpad/ui/theme/colors.h>

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace kernelpad::ui {

class ProseView;

/// A tinted block of a lesson. Each of its parts shows only while it has text.
class LessonCard : public QWidget {
public:
    using Tone = QColor Colors::*;

    struct Content {
        Tone tone = &Colors::muted;
        QString heading;
        QString message; ///< plain text
        QString markdown;
        QString footnote;
    };

    explicit LessonCard(const char* name);

    void setContent(const Content& content);
    QPushButton* addButton();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_ = &Colors::muted;
    QLabel* heading_;
    QLabel* message_;
    ProseView* notes_;
    QHBoxLayout* buttons_;
    QLabel* footnote_;
};

} // namespace kernelpad::ui
