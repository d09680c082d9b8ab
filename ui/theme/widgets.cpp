#include <kernelpad/ui/theme/widgets.h>

#include <QApplication>
#include <QFontDatabase>
#include <QFrame>
#include <QHeaderView>
#include <QIconEngine>
#include <QKeySequence>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QPixmapCache>
#include <QRegularExpression>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QSvgRenderer>
#include <QToolButton>
#include <QTreeView>

namespace kernelpad::ui {
namespace {

class ShorteningDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        QStyleOptionViewItem item = option;
        initStyleOption(&item, index);
        const QStyle* style = item.widget->style();
        const int margins = 2 * (style->pixelMetric(QStyle::PM_FocusFrameHMargin) + 1);
        const QRect room = style->subElementRect(QStyle::SE_ItemViewItemText, &item, item.widget);
        item.text = shortened(item.text, item.fontMetrics, room.width() - margins);
        item.textElideMode = Qt::ElideNone;
        style->drawControl(QStyle::CE_ItemViewItem, &item, painter, item.widget);
    }
};

/// Draws a one-colour SVG at the size and in the colour wanted at that moment.
class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString file, const QColor& color) : file_(std::move(file)), color_(color) {}

    QIconEngine* clone() const override { return new TintedIcon(file_, color_); }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override
    {
        const bool disabled = mode == QIcon::Disabled;
        const QColor color =
            color_.isValid() && !disabled
                ? color_
                : QApplication::palette().color(disabled ? QPalette::Disabled : QPalette::Active,
                                                QPalette::Text);
        const QString key =
            file_ + QString(" %1 %2 %3").arg(size.width()).arg(size.height()).arg(color.rgba());
        QPixmap picture;
        if (size.isEmpty() || QPixmapCache::find(key, &picture))
            return picture;
        picture = QPixmap(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        QSvgRenderer(file_).render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(picture.rect(), color);
        painter.end();
        QPixmapCache::insert(key, picture);
        return picture;
    }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        const QSize size = rect.size() * painter->device()->devicePixelRatioF();
        painter->drawPixmap(rect, pixmap(size, mode, state));
    }

private:
    QString file_;
    QColor color_;
};

template <typename Layout>
Layout* makeLayout(LayoutParts parts, const LayoutGaps& gaps)
{
    auto* layout = new Layout;
    layout->setContentsMargins(gaps.margins);
    layout->setSpacing(gaps.spacing);
    for (const LayoutPart& part : parts) {
        if (part.widget)
            layout->addWidget(part.widget, part.stretch, part.alignment);
        else if (part.layout)
            layout->addLayout(part.layout, part.stretch);
        else
            layout->addStretch(part.stretch);
    }
    return layout;
}

} // namespace

LayoutPart spacer(int stretch)
{
    return {static_cast<QWidget*>(nullptr), stretch};
}

QHBoxLayout* rowLayout(LayoutParts parts, const LayoutGaps& gaps)
{
    return makeLayout<QHBoxLayout>(parts, gaps);
}

QVBoxLayout* columnLayout(LayoutParts parts, const LayoutGaps& gaps)
{
    return makeLayout<QVBoxLayout>(parts, gaps);
}

QWidget* widgetWith(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QStringList toList(const std::vector<std::string>& texts)
{
    QStringList list;
    for (const std::string& text : texts)
        list << qt(text);
    return list;
}

QIcon icon(const QString& name, const QColor& color)
{
    return QIcon(new TintedIcon(":/icons/" + name + ".svg", color));
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QString shortened(const QString& text, const QFontMetrics& metrics, int width)
{
    const auto fits = [&](const QString& form) { return metrics.horizontalAdvance(form) <= width; };
    if (fits(text))
        return text;
    static const QRegularExpression number(R"((?<![\w.])\d[\d,]*(\.\d*)?(e[-+]?\d+)?)");
    static const QRegularExpression oneValue(R"(^[-+\d.,ej =]+$)");
    for (int digits = 15; digits > 0 && text.contains(oneValue); --digits) {
        QString rounded = "≈";
        qsizetype done = 0;
        for (const QRegularExpressionMatch& match : number.globalMatch(text)) {
            rounded += text.mid(done, match.capturedStart() - done) +
                       QString::number(match.captured().remove(',').toDouble(), 'g', digits);
            done = match.capturedEnd();
        }
        rounded += text.mid(done);
        if (fits(rounded.replace("≈=", "≈")))
            return rounded;
    }
    QString cut = metrics.elidedText(text, Qt::ElideRight, width);
    const qsizetype kept = cut.size() - 1;
    for (const QRegularExpressionMatch& match : number.globalMatch(text))
        if (match.capturedStart() < kept && kept < match.capturedEnd())
            return text.left(match.capturedStart()) + "…";
    return cut;
}

void shortenCellsOf(QAbstractItemView* view)
{
    view->setItemDelegate(new ShorteningDelegate(view));
}

void showAsTable(QTreeView* view, int stretchedColumn)
{
    view->setFrameShape(QFrame::NoFrame);
    view->setRootIsDecorated(false);
    view->header()->setStretchLastSection(false);
    view->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    view->header()->setSectionResizeMode(stretchedColumn, QHeaderView::Stretch);
}

void setRole(QWidget* widget, const char* role)
{
    if (widget->property("role").toString() == role)
        return;
    widget->setProperty("role", role);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

QLabel* makeLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* makeWrappedLabel(const QString& text, const char* role)
{
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    return label;
}

void showOrHide(QLabel* label, const QString& text, const char* role)
{
    label->setText(text);
    label->setVisible(!text.isEmpty());
    setRole(label, role);
}

QToolButton* makeIconButton(const QString& iconName, const QString& description)
{
    auto* button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setToolTip(description);
    button->setAccessibleName(description);
    return button;
}

QToolButton* makeActionButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

QToolButton* makeMenuButton(const QString& iconName, const QString& description,
                            const std::function<void(QMenu*)>& fill)
{
    QToolButton* button = makeIconButton(iconName, description);
    auto* menu = new QMenu(button);
    if (fill)
        QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] { fill(menu); });
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QFrame* makeFrame(const char* role, QLayout* layout)
{
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    frame->setLayout(layout);
    return frame;
}

QFrame* makeBar(LayoutParts parts)
{
    return makeFrame("bar", rowLayout(parts, {.margins = {8, 4, 6, 4}, .spacing = 4}));
}

QString plainCaption(QString text)
{
    return text.replace('&', "&&");
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text
                          : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString withKey(const QString& text, const QKeySequence& key)
{
    return key.isEmpty() ? text : QString("%1 (%2)").arg(text, key.toString());
}

QString withUnbrokenEquals(QString text)
{
    return text.replace(" = ", "\u00a0=\u00a0");
}

} // namespace kernelpad::ui
