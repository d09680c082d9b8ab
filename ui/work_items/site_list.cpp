#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/site_list.h>
#include <kernelpad/ui/work_items/trace_text.h>
#include <kernelpad/ui/work_items/warp_diagram.h>

#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kernelpad::ui {
namespace {

constexpr int siteMargin = 8;
constexpr int gutter = 30;
constexpr int stripWidth = 128;

/// Draws at the left end of `line`, and takes that room from it.
void drawWords(QPainter& painter, QRect& line, const QString& text, const QFont& font,
               const QColor& color)
{
    painter.setFont(font);
    painter.setPen(color);
    const QString fitted = painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width());
    painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine, fitted);
    line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(fitted) + siteMargin);
}

class SiteDelegate : public QStyledItemDelegate {
public:
    SiteDelegate(const TraceModel& model, QObject* parent)
        : QStyledItemDelegate(parent), model_(model)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return {0, headingHeight(option, index) + 2 * option.fontMetrics.height() + 6};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const AccessSite& site = model_.sites()[index.row()];
        const int heading = headingHeight(option, index);
        painter->save();
        if (heading > 0)
            paintSource(*painter, option, site, heading);
        const QRect body = option.rect.adjusted(0, heading, 0, 0);
        if (option.state & QStyle::State_Selected)
            painter->fillRect(body, option.palette.color(QPalette::Highlight));
        if (option.state & QStyle::State_HasFocus)
            painter->fillRect(body.left(), body.top(), 2, body.height(),
                              colorsOf(option.palette).accent);
        paintSite(*painter, option, site, body.adjusted(gutter + siteMargin, 2, -siteMargin, -4));
        painter->restore();
    }

private:
    int headingHeight(const QStyleOptionViewItem& option, const QModelIndex& index) const
    {
        const std::vector<AccessSite>& sites = model_.sites();
        const int row = index.row();
        return row > 0 && sites[row - 1].line.place == sites[row].line.place
                   ? 0
                   : option.fontMetrics.height() + 4;
    }

    static void paintSource(QPainter& painter, const QStyleOptionViewItem& option,
                            const AccessSite& site, int height)
    {
        const Colors colors = colorsOf(option.palette);
        QRect line(option.rect.topLeft(), QSize(option.rect.width(), height));
        painter.fillRect(line, tint(colors.muted, 0.07));
        painter.setFont(codeFont());
        painter.setPen(colors.muted);
        painter.drawText(QRect(line.topLeft(), QSize(gutter, height)),
                         Qt::AlignRight | Qt::AlignVCenter, QString::number(site.line.place.line));
        line.adjust(gutter + siteMargin, 0, -siteMargin, 0);
        drawWords(painter, line, qt(site.source).simplified(), codeFont(),
                  option.palette.color(QPalette::Text));
    }

    void paintSite(QPainter& painter, const QStyleOptionViewItem& option, const AccessSite& site,
                   const QRect& body) const
    {
        const Colors colors = colorsOf(option.palette);
        const SiteRating rating = rateSite(model_, site);
        const QColor color =
            std::array{colors.success, colors.warning, colors.error, colors.muted}.at(
                static_cast<std::size_t>(rating.grade));
        QFont bold = option.font;
        bold.setBold(true);
        QFont small = option.font;
        small.setPointSizeF(small.pointSizeF() * 0.92);
        QFont verdict = small;
        verdict.setBold(true);

        const int right =
            std::max(stripWidth, QFontMetrics(verdict).horizontalAdvance(rating.text) + 2);
        QRect first(body.topLeft(), QSize(body.width() - right - siteMargin, body.height() / 2));
        QRect second = first.translated(0, first.height());
        QRect badge(body.right() - right, first.top(), right + 2, first.height());
        paintTouch(painter, QRectF(first.left() - 17, first.center().y() - 3, 9, 9),
                   touch::of(site.line.kind), option.palette);
        drawWords(painter, badge, rating.text, verdict, color);
        if (rating.grade != SiteRating::Grade::Unknown)
            WarpPattern(model_, site.sample)
                .paint(painter, QRectF(body.right() - right - 1, second.top() + 3, stripWidth, 10),
                       hardware::warpSize, color, option.palette);
        const QColor text = option.palette.color(QPalette::Text);
        drawWords(painter, first, qt(site.line.array), bold, text);
        drawWords(painter, first, siteCountText(model_, site.line), option.font, text);
        if (site.faults != 0)
            drawWords(painter, second,
                      site.faults & touch::outside ? tr("Out of bounds") : tr("Data race"), verdict,
                      colors.error);
        drawWords(painter, second, neighboursText(site.line), small, colors.muted);
    }

    const TraceModel& model_;
};

} // namespace

QListWidget* makeSiteList(const TraceModel& model)
{
    auto* list = new QListWidget;
    list->setObjectName("sites");
    list->setAccessibleName(QObject::tr("Accesses by source line"));
    list->setItemDelegate(new SiteDelegate(model, list));
    list->setFrameShape(QFrame::NoFrame);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const AccessSite& site : model.sites()) {
        const LineCounts& line = site.line;
        const QString text =
            QObject::tr("Line %1, %2: %3; %4; %5")
                .arg(QString::number(line.place.line), qt(line.array), siteCountText(model, line),
                     neighboursText(line), rateSite(model, site).text);
        auto* item = new QListWidgetItem(text, list);
        item->setToolTip(plainToolTip(
            QObject::tr("%1: %2.\nClick to see one warp do it.").arg(qt(line.place.file), text)));
    }
    return list;
}

} // namespace kernelpad::ui
