#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QFileDialog>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QSlider>
#include <QToolButton>
#include <QWheelEvent>

#include <cmath>

namespace kernelpad::ui {
namespace {

class CalmSlider : public QSlider {
public:
    CalmSlider() : QSlider(Qt::Horizontal) { setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override
    {
        hasFocus() ? QSlider::wheelEvent(event) : event->ignore();
    }
};

} // namespace

QSlider* makeSlider()
{
    return new CalmSlider;
}

QScrollArea* makeReadingArea(QWidget* column, const QString& accessibleName)
{
    auto* area = new QScrollArea;
    area->setAccessibleName(accessibleName);
    area->setProperty("role", "reading");
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidget(column);
    column->setBackgroundRole(QPalette::Base);
    return area;
}

QLabel* makeParagraph(const QString& text, const char* role)
{
    QLabel* label = makeWrappedLabel(text, role);
    label->setAlignment(Qt::AlignTop);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long word, such as a path, must not widen the window.
    label->setMinimumWidth(40);
    return label;
}

QToolButton* makeTabButton(const QString& text, const QString& description, bool checkable)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setAccessibleName(text);
    button->setToolTip(description);
    button->setCheckable(checkable);
    button->setProperty("role", "tab");
    // The style sheet's colour for this role would hide that the button is disabled.
    button->setStyleSheet("QToolButton { padding: 3px 0; }"
                          "QToolButton:disabled { color: rgba(128, 134, 146, 45%); }");
    return button;
}

QLabel* makeReadOut(QWidget* drawing)
{
    QLabel* label = makeLabel();
    label->setParent(drawing);
    label->setObjectName("readOut");
    label->setAttribute(Qt::WA_TransparentForMouseEvents);
    label->setStyleSheet("background: palette(window); border: 1px solid palette(mid);"
                         "border-radius: 4px; padding: 3px 4px;");
    label->hide();
    return label;
}

void Card::paintEvent(QPaintEvent*)
{
    const Colors colors = colorsOf(palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(warning_ ? colors.warning : colors.border);
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

QColor paled(const QColor& color, float share, const QPalette& palette)
{
    const QColor base = palette.color(QPalette::Base);
    return QColor::fromRgbF(std::lerp(base.redF(), color.redF(), share),
                            std::lerp(base.greenF(), color.greenF(), share),
                            std::lerp(base.blueF(), color.blueF(), share));
}

QString askWhereToSave(QWidget* window, const QString& title, const QString& suggestion,
                       const QStringList& filters)
{
    QFileDialog dialog(window, title, suggestion);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto follow = [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, follow);
    follow(filters.front());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().constFirst() : QString();
}

} // namespace kernelpad::ui
