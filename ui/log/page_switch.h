#pragma once

#include <QStackedWidget>

class QAbstractButton;
class QButtonGroup;
class QToolButton;

namespace kernelpad::ui {

/// A stack of pages with a small button to choose each. The owner places the buttons.
class PageSwitch : public QStackedWidget {
    Q_OBJECT

public:
    explicit PageSwitch(QWidget* parent = nullptr);

    /// Returns the page's button.
    QToolButton* addPage(QWidget* page, const QString& title, const QString& description);
    QAbstractButton* buttonOf(const QWidget* page) const;

private:
    QButtonGroup* buttons_;
};

} // namespace kernelpad::ui
