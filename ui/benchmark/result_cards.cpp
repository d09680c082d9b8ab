#include <kernelpad/benchmark/report.h>
#include <kernelpad/model/basics/built_in_files.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/benchmark/result_cards.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QDialog>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QTabWidget>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

constexpr QMargins cardMargins(14, 10, 14, 12);

QPolygonF pointsOf(const ChartMark& mark)
{
    QPolygonF points;
    for (const auto& [x, y] : mark.points)
        points << QPointF(x, y);
    return points;
}

QColor colorOf(int ink, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    if (ink >= 0)
        return colors.series.at(ink);
    return ink == ChartMark::TextInk    ? palette.color(QPalette::Text)
           : ink == ChartMark::MutedInk ? colors.muted
                                        : colors.border;
}

class RunKey : public QWidget {
public:
    explicit RunKey(int run) : run_(run) { setFixedSize(16, 16); }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        paintRunKey(painter, rect(), run_, palette());
    }

private:
    int run_;
};

class HeadlineCard : public ResultCard {
public:
    explicit HeadlineCard(const BenchTest& test) : test_(test)
    {
        QVBoxLayout* column =
            columnLayout({makeLabel(qt(test.title))}, {.margins = cardMargins, .spacing = 2});
        setLayout(column);
        for (int run = 0; run < std::ssize(lines_); ++run) {
            Line& line = lines_[run] = {new RunKey(run), makeLabel(), makeLabel({}, "muted")};
            line.remark->setMinimumWidth(1);
            column->addLayout(rowLayout({line.key, line.figure, {line.remark, 1}}, {.spacing = 6}));
        }
        column->addStretch();
    }

    void setRuns(std::span<const BenchRun> runs) override
    {
        const auto hasFigure = [&](const BenchRun& run) { return headlineOf(run, test_.name); };
        const auto count = std::ranges::count_if(runs, hasFigure);
        for (std::size_t run = 0; run < lines_.size(); ++run) {
            const BenchPoint* point = run < runs.size() ? hasFigure(runs[run]) : nullptr;
            const std::string ratio = point ? describeRatio(runs, run, test_.name) : "";
            const Line& line = lines_[run];
            line.key->setVisible(point && (run > 0 || count > 1));
            for (QLabel* label : {line.figure, line.remark})
                label->setVisible(point || (run == 0 && count == 0));
            setRole(line.figure, ratio.empty() ? "title" : "heading");
            line.figure->setText(point ? qt(formatFigure(point->value)) : "–");
            line.figure->setToolTip(point ? plainToolTip(qt(titleOf(*point) + ": " +
                                                            describeFigure(*point, test_.unit)))
                                          : "");
            line.remark->setText(qt(ratio.empty() ? test_.unit : ratio));
        }
    }

private:
    struct Line {
        RunKey* key;
        QLabel* figure;
        QLabel* remark;
    };

    const BenchTest& test_;
    std::array<Line, mostComparedRuns> lines_{};
};

void showKernels(QWidget* parent, std::string_view file)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(qt(file));
    auto* tabs = new QTabWidget;
    const std::string_view text = findBuiltInFile(file)->text;
    for (const std::string_view name : {file, std::string_view("bench_vector.h")}) {
        if (name != file && text.find(name) == std::string_view::npos)
            continue;
        auto* view = new KernelEditor;
        view->setBytes(findBuiltInFile(name)->text);
        view->goTo(1, 1);
        view->setReadOnly(true);
        view->setAccessibleName(qt(name));
        tabs->addTab(view, qt(name));
    }
    dialog->setLayout(columnLayout({tabs}));
    dialog->resize(920, 620);
    dialog->show();
}

class ChartCard : public ResultCard {
public:
    explicit ChartCard(const BenchTest& test)
        : test_(test), chart_(new ChartView(test)), notes_(makeParagraph({}))
    {
        QHBoxLayout* head = rowLayout(
            {makeLabel(qt(test.title), "heading"), {makeLabel(qt(test.unit), "muted"), 1}});
        head->addStrut(26);
        if (!test.kernels.empty()) {
            QToolButton* source = makeTabButton(
                tr("Kernels"), tr("Read the kernels of the test %1").arg(qt(test.title)), false);
            source->setAccessibleName(source->toolTip());
            connect(source, &QToolButton::clicked, this,
                    [this] { showKernels(this, test_.kernels); });
            head->addWidget(source);
        }
        setLayout(
            columnLayout({head, chart_, notes_, spacer(), makeParagraph(qt(test.meaning), "muted")},
                         {.margins = cardMargins, .spacing = 6}));
        setObjectName(qt(test.name));
    }

    void setRuns(std::span<const BenchRun> runs) override
    {
        chart_->setRuns(runs);
        QStringList notes;
        std::string last;
        bool hasFailed = false;
        for (std::size_t run = 0; run < runs.size(); ++run) {
            const BenchResult* result = runs[run].find(test_.name);
            if (const std::string status = result ? describeStatus(*result) : ""; !status.empty()) {
                const QString number = runs.size() > 1 ? QString("(%1) ").arg(run + 1) : "";
                // Runs that say the same share one line.
                if (std::exchange(last, status) == status)
                    notes.back().insert(notes.back().size() - qt(status).size(), number);
                else
                    notes << number + qt(status);
                hasFailed = hasFailed || result->status == BenchResult::Status::Failed;
            }
        }
        if (notes.empty() && chart_->chart().marks.empty())
            notes << (test_.name == operationsTest
                          ? tr("Not measured yet. Press Operations, above.")
                          : tr("Not measured yet."));
        showOrHide(notes_, notes.join('\n'), hasFailed ? "error" : "");
    }

private:
    const BenchTest& test_;
    ChartView* chart_;
    QLabel* notes_;
};

} // namespace

void paintRunKey(QPainter& painter, const QRectF& rect, int run, const QPalette& palette)
{
    QFont font = painter.font();
    font.setBold(true);
    font.setPixelSize(qRound(0.7 * rect.height()));
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colorOf(run, palette));
    painter.drawRoundedRect(rect, rect.height() / 5, rect.height() / 5);
    painter.setPen(palette.color(QPalette::Base));
    painter.drawText(rect, Qt::AlignCenter, QString::number(run + 1));
}

ChartView::ChartView(const BenchTest& test) : test_(test)
{
    setAccessibleName(qt(test.title));
    setMinimumWidth(260);
}

void ChartView::setRuns(std::span<const BenchRun> runs)
{
    std::vector<BenchRun> narrowed;
    for (const BenchRun& run : runs) {
        narrowed.push_back({run.id, run.device, run.date});
        if (const BenchResult* result = run.find(test_.name))
            narrowed.back().results = {*result};
    }
    if (narrowed == runs_)
        return;
    runs_ = std::move(narrowed);
    layOut();
    setAccessibleDescription(qt(benchText(runs_)));
}

void ChartView::layOut()
{
    chart_ = layOutChart(test_, runs_, width(), fontInfo().pixelSize());
    setFixedHeight(qCeil(chart_.height));
    redraw();
}

QString ChartView::tipAt(const QPointF& place) const
{
    for (const ChartMark& mark : chart_.marks) {
        QRectF area = pointsOf(mark).boundingRect();
        if (mark.kind == ChartMark::Kind::Bar)
            area.setRight(width());
        else if (mark.kind == ChartMark::Kind::Dot)
            area.adjust(-7, -7, 7, 7);
        else
            continue;
        if (area.contains(place))
            return qt(mark.text);
    }
    return {};
}

bool ChartView::event(QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange)
        layOut();
    return ChartWidget::event(event);
}

void ChartView::compose()
{
    constexpr std::array sides{Qt::AlignLeft, Qt::AlignHCenter, Qt::AlignRight};
    for (const ChartMark& mark : chart_.marks) {
        const QColor color = colorOf(mark.ink, palette());
        const QPolygonF points = pointsOf(mark);
        const QRectF box = points.boundingRect();
        if (mark.kind == ChartMark::Kind::Bar)
            addBars(page, {{box.center().y(), box.left(), box.right()}}, box.height(), color,
                    Qt::Horizontal);
        else if (mark.kind == ChartMark::Kind::Dot)
            addDots(page, points, 6, Qt::NoPen, color);
        else if (mark.kind == ChartMark::Kind::Line)
            addLine(page, points,
                    QPen(color, mark.ink >= 0 ? 2 : 1, mark.dashed ? Qt::DashLine : Qt::SolidLine),
                    mark.ink >= 0);
        else
            addText(box, sides.at(static_cast<std::size_t>(mark.align)), qt(mark.text), color);
    }
}

ResultCard* makeHeadlineCard(const BenchTest& test)
{
    return new HeadlineCard(test);
}

ResultCard* makeChartCard(const BenchTest& test)
{
    return new ChartCard(test);
}

} // namespace kernelpad::ui
