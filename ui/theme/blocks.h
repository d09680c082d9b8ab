#pragma once

#include <QWidget>

class QLabel;
class QScrollArea;
class QSlider;
class QToolButton;

// Larger pieces that several panels share.

namespace kernelpad::ui {

/// Plain text that wraps and can be selected.
QLabel* makeParagraph(const QString& text = {}, const char* role = "");

/// A flat button for a row of views or options.
QToolButton* makeTabButton(const QString& text, const QString& description, bool checkable = true);

/// A horizontal slider that leaves the wheel to the page around it, until it has the focus.
QSlider* makeSlider();

/// Scrolls a column of text up and down, on the background of a page.
QScrollArea* makeReadingArea(QWidget* column, const QString& accessibleName);

/// A hidden box of plain text that floats over a drawing, and lets the mouse through.
QLabel* makeReadOut(QWidget* drawing);

/// A container that is drawn as a rounded sheet on the window's background.
class Card : public QWidget {
public:
    explicit Card(bool warning = false) : warning_(warning) {}

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool warning_;
};

/// An opaque colour that is `share` of the way from the palette's base to `color`. Overlapping
/// areas use these, since two see-through colours would blend into a third that means nothing.
QColor paled(const QColor& color, float share, const QPalette& palette);

/// Asks for a file name, and returns an empty one if the user cancels. Filters look like
/// "Table (*.csv)". A name typed without an extension gets that of the chosen filter.
QString askWhereToSave(QWidget* window, const QString& title, const QString& suggestion,
                       const QStringList& filters);

} // namespace kernelpad::ui
