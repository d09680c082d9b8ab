#pragma once

#include <QStackedWidget>

class QAbstractButton;
class QButtonGroup;
class QToolButton;

namespace kernelpad::ui {

/// Pages of which one shows, chosen by a row of small buttons that the owner places.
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
