#include <kernelpad/ui/log/page_switch.h>

#include <QButtonGroup>
#include <QToolButton>

namespace kernelpad::ui {

PageSwitch::PageSwitch(QWidget* parent) : QStackedWidget(parent), buttons_(new QButtonGroup(this))
{
    connect(buttons_, &QButtonGroup::idClicked, this, &PageSwitch::setCurrentIndex);
    connect(this, &PageSwitch::currentChanged, buttons_, [this](int index) {
        if (QAbstractButton* button = buttons_->button(index))
            button->setChecked(true);
    });
}

QToolButton* PageSwitch::addPage(QWidget* page, const QString& title, const QString& description)
{
    auto* button = new QToolButton;
    button->setText(title);
    button->setAccessibleName(title);
    button->setToolTip(description);
    button->setCheckable(true);
    button->setProperty("role", "tab");
    buttons_->addButton(button, count());
    addWidget(page);
    return button;
}

QAbstractButton* PageSwitch::buttonOf(const QWidget* page) const
{
    return buttons_->button(indexOf(page));
}

} // namespace kernelpad::ui
