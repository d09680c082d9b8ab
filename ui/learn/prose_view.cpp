#include <kernelpad/model/basics/error.h>
#include <kernelpad/ui/cells/notes_view.h>
#include <kernelpad/ui/learn/figure_view.h>
#include <kernelpad/ui/learn/formula_view.h>
#include <kernelpad/ui/learn/prose_view.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QBoxLayout>
#include <QTextBlock>
#include <QTextTable>

namespace kernelpad::ui {
namespace {

/// Each part is a widget, and more of them would make the window slow.
constexpr std::size_t mostProseParts = 200;

NotesView* makeNotes(const QString& markdown, QWidget* parent)
{
    auto* view = new NotesView;
    view->setParent(parent); // or showing it would make a window of it
    view->setNotes(markdown);
    view->document()->setIndentWidth(20);
    QTextCharFormat code;
    code.setBackground(tint(Qt::gray, 0.22)); // suits both themes
    for (QTextBlock block = view->document()->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
        // The font of code is taller, and would make the lines that have some uneven.
        format.setLineHeight(view->fontMetrics().height() * (isCode ? 1.1 : 1.25),
                             QTextBlockFormat::FixedHeight);
        format.setNonBreakableLines(false);
        if (isCode)
            format.setLeftMargin(8);
        cursor.setBlockFormat(format);
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (isCode || !range.format.fontFixedPitch())
                continue;
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(code);
        }
    }
    for (QTextFrame* frame : view->document()->rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorder(1);
            format.setBorderBrush(tint(Qt::gray, 0.4));
            format.setCellPadding(3);
            format.setCellSpacing(0);
            format.setLeftMargin(16);
            format.setBottomMargin(8);
            table->setFormat(format);
        }
    return view;
}

std::vector<ProsePart> partsToShow(const std::string& markdown)
try {
    return splitProse(markdown);
} catch (const Error&) {
    return {markdown}; // a faulty figure in advice isn't caught when the lesson is loaded
}

} // namespace

ProseView::ProseView()
{
    setLayout(columnLayout({}, {.spacing = 6}));
    hide();
}

void ProseView::setProse(const QString& markdown)
{
    if (std::exchange(markdown_, markdown) == markdown)
        return;
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    std::vector<ProsePart> parts = partsToShow(markdown.toStdString());
    parts.resize(std::min(parts.size(), mostProseParts));
    for (const ProsePart& part : parts) {
        if (const auto* figure = std::get_if<Figure>(&part))
            layout()->addWidget(new FigureView(*figure));
        else if (const auto* formula = std::get_if<Formula>(&part))
            layout()->addWidget(new FormulaView(*formula));
        else
            layout()->addWidget(makeNotes(qt(std::get<std::string>(part)), this));
    }
    setVisible(!parts.empty());
}

} // namespace kernelpad::ui
