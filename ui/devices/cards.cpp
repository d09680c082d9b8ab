#include <kernelpad/ui/devices/cards.h>

#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

constexpr int gap = 12;
constexpr QMargins cardMargins(14, gap, 14, gap);
constexpr int figuresPerRow = 4;
constexpr int featuresPerRow = 2;

/// An icon in one of the theme's colours, looked up when it is painted.
class Symbol : public QWidget {
public:
    Symbol(QString name, QColor Colors::*color) : name_(std::move(name)), color_(color)
    {
        setFixedSize(18, 18);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        icon(name_, colorsOf(palette()).*color_).paint(&painter, rect());
    }

private:
    QString name_;
    QColor Colors::*color_;
};

/// Fills `block` with the symbol and, beside it, a column that starts with the title.
QVBoxLayout* layOutWithSymbol(QWidget* block, Symbol* symbol, const QString& title)
{
    QVBoxLayout* column = columnLayout({makeParagraph(title, "heading")}, {.spacing = 3});
    block->setLayout(rowLayout({{symbol, 0, Qt::AlignTop}, {column, 1}},
                               {.margins = cardMargins, .spacing = 10}));
    return column;
}

QWidget* makeFigure(const SummaryLine& line)
{
    auto* card = new Card;
    card->setLayout(columnLayout({makeLabel(qt(line.title)),
                                  makeParagraph(qt(line.value), "title"),
                                  {makeParagraph(qt(line.detail), "muted"), 1}},
                                 {.margins = cardMargins, .spacing = 4}));
    return card;
}

QWidget* makeFeature(const SummaryLine& line, bool supported)
{
    auto* block = new QWidget;
    auto* symbol =
        supported ? new Symbol("done", &Colors::success) : new Symbol("close", &Colors::muted);
    QVBoxLayout* column = layOutWithSymbol(block, symbol, qt(line.title + ": " + line.value));
    column->addWidget(makeParagraph(qt(line.detail), "muted"), 1);
    block->layout()->setContentsMargins({});
    return block;
}

void addToGrid(QGridLayout* grid, int columns, QWidget* cell)
{
    const int place = grid->count();
    grid->addWidget(cell, place / columns, place % columns);
    grid->setColumnStretch(place % columns, 1);
}

} // namespace

CardColumn::CardColumn(int maximumWidth) : maximumWidth_(maximumWidth)
{
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setAlignment(Qt::AlignHCenter);
    clear();
}

void CardColumn::clear()
{
    // One of the old buttons may be in the middle of the click that led here.
    if (QWidget* old = takeWidget()) {
        old->setParent(this);
        old->hide();
        old->deleteLater();
    }
    blocks_ = columnLayout({spacer(1)}, {.margins = {16, 16, 16, 16}, .spacing = gap});
    QWidget* content = widgetWith(blocks_);
    content->setMaximumWidth(maximumWidth_);
    setWidget(content);
}

void CardColumn::add(QWidget* block)
{
    blocks_->insertWidget(blocks_->count() - 1, block);
}

QWidget* makeSummaryCards(const std::vector<SummaryLine>& lines)
{
    auto* figures = new QGridLayout;
    auto* featureCard = new Card;
    auto* features = new QGridLayout(featureCard);
    features->setContentsMargins(14, 14, 14, 14);
    features->setSpacing(14);
    QWidget* block = widgetWith(columnLayout({figures, featureCard}, {.spacing = gap}));

    for (const SummaryLine& line : lines) {
        if (line.supported)
            addToGrid(features, featuresPerRow, makeFeature(line, *line.supported));
        else
            addToGrid(figures, figuresPerRow, makeFigure(line));
    }
    if (features->count() == 0)
        featureCard->hide();
    return block;
}

QWidget* makeWarningCard(const QString& title, const QString& text)
{
    auto* card = new Card(true);
    layOutWithSymbol(card, new Symbol("warning", &Colors::warning), title)
        ->addWidget(makeParagraph(text));
    return card;
}

QWidget* makeAdviceCard(const DriverAdvice& advice)
{
    auto* card = new Card;
    QVBoxLayout* column =
        layOutWithSymbol(card, new Symbol("note", &Colors::accent), qt(advice.title));
    column->addWidget(makeParagraph(qt(advice.text), "muted"));
    if (advice.command.empty())
        return card;

    auto* command = new QLineEdit(qt(advice.command));
    command->setReadOnly(true);
    command->setFont(codeFont());
    command->setAccessibleName(QObject::tr("Command that sets up the driver"));
    QToolButton* copy = makeIconButton("copy", QObject::tr("Copy the command"));
    QObject::connect(copy, &QToolButton::clicked, command,
                     [command] { QApplication::clipboard()->setText(command->text()); });
    column->addSpacing(4);
    column->addLayout(rowLayout({command, copy}));
    return card;
}

} // namespace kernelpad::ui
