#include <kernelpad/ui/help/manual_window.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QFile>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBrowser>
#include <QTextTable>

namespace kernelpad::ui {
namespace {

constexpr int pictureWidth = 760;

QUrl root()
{
    return {"qrc:/manual/"};
}

QString read(const QUrl& url)
{
    QFile file(':' + url.path());
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

/// As Markdown links spell a heading.
QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w\- ])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

void styleBlock(const QTextBlock& block, const QPalette& palette)
{
    QTextBlockFormat format = block.blockFormat();
    if (format.headingLevel() > 0) {
        format.setTopMargin(block.position() == 0 ? 0 : 22);
        format.setBottomMargin(8);
    } else if (format.hasProperty(QTextFormat::BlockCodeFence)) {
        format.setBackground(palette.window());
        format.setNonBreakableLines(false);
    } else {
        format.setLineHeight(120, QTextBlockFormat::ProportionalHeight);
    }
    QTextCursor cursor(block);
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
        QTextCharFormat text = range.format;
        if (text.fontFixedPitch() || format.hasProperty(QTextFormat::BlockCodeFence))
            text.setFontFamilies({codeFont().family()});
        if (text.isAnchor())
            text.setForeground(palette.link());
        if (text.isImageFormat()) {
            text.setProperty(QTextFormat::ImageWidth, double{pictureWidth});
            format.setLineHeight(100, QTextBlockFormat::ProportionalHeight);
            format.setTopMargin(12);
        }
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(text);
    }
    cursor.setBlockFormat(format);
}

/// Qt would shrink a picture by dropping pixels.
class Page : public QTextBrowser {
    QVariant loadResource(int /*type*/, const QUrl& url) override
    {
        const QImage picture(':' + url.path());
        return picture.scaledToWidth(qRound(pictureWidth * devicePixelRatioF()),
                                     Qt::SmoothTransformation);
    }
};

/// Qt sets Markdown tightly, with bare tables and pictures at their full size.
void restyle(QTextDocument& document, const QPalette& palette)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next())
        styleBlock(block, palette);
    for (QTextFrame* frame : document.rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorder(1);
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            format.setBorderCollapse(true);
            format.setBorderBrush(colorsOf(palette).border);
            format.setCellPadding(5);
            format.setTopMargin(8);
            format.setBottomMargin(10);
            table->setFormat(format);
        }
}

} // namespace

ManualWindow::ManualWindow(QWidget* parent)
    : QSplitter(parent), contents_(new QListWidget), page_(new Page)
{
    setWindowFlag(Qt::Window);
    setWindowTitle(tr("Kernelpad Manual"));
    setHandleWidth(1);
    setChildrenCollapsible(false);
    contents_->setAccessibleName(tr("Pages"));
    contents_->setFrameShape(QFrame::NoFrame);
    contents_->setSpacing(3);
    page_->setAccessibleName(tr("Page"));
    page_->setFrameShape(QFrame::NoFrame);
    page_->setOpenLinks(false);
    page_->document()->setDocumentMargin(20);
    addWidget(contents_);
    addWidget(page_);
    setStretchFactor(1, 1);
    resize(pictureWidth + 260, 680);
    setSizes({190, pictureWidth + 70});

    // The README's table gives the pages their order and their names.
    const QUrl readme = root().resolved({"README.md"});
    (new QListWidgetItem(tr("Overview"), contents_))->setData(Qt::UserRole, readme);
    static const QRegularExpression entry(R"(\n\| \[(.+?)\]\((docs/.+?)\))");
    for (const QRegularExpressionMatch& match : entry.globalMatch(read(readme)))
        (new QListWidgetItem(match.captured(1), contents_))
            ->setData(Qt::UserRole, root().resolved(match.captured(2)));

    connect(contents_, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { follow(item->data(Qt::UserRole).toUrl()); });
    connect(page_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (link.scheme().startsWith("http"))
            QDesktopServices::openUrl(link);
        else if (link.path().endsWith(".kpad"))
            emit notebookChosen(read(current_.resolved(link)));
        else
            follow(current_.resolved(link));
    });
    for (const QKeySequence& key :
         {QKeySequence(Qt::Key_Escape), QKeySequence(Qt::CTRL | Qt::Key_W)})
        new QShortcut(key, this, this, &QWidget::close);
}

bool ManualWindow::showPage(const QString& page)
{
    show();
    raise();
    activateWindow();
    page_->setFocus();
    return follow(root().resolved(page));
}

bool ManualWindow::follow(const QUrl& url)
{
    const QString text = read(url);
    if (text.isEmpty())
        return false;
    current_ = url.adjusted(QUrl::RemoveFragment);
    page_->document()->setBaseUrl(current_);
    page_->document()->setLayoutEnabled(false); // or each word of a table would lay it out again
    if (url.path().endsWith(".md"))
        page_->setMarkdown(text);
    else
        page_->setPlainText(text);
    restyle(*page_->document(), palette());
    page_->document()->setLayoutEnabled(true);

    const QSignalBlocker quiet(contents_);
    for (int row = 0; row < contents_->count(); ++row)
        if (contents_->item(row)->data(Qt::UserRole) == current_)
            contents_->setCurrentRow(row);
    if (!url.hasFragment())
        return true;
    for (QTextBlock block = page_->document()->begin(); block.isValid(); block = block.next())
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == url.fragment()) {
            const QAbstractTextDocumentLayout& layout = *page_->document()->documentLayout();
            layout.documentSize(); // finishes the layout, and so gives the scroll bar its range
            page_->verticalScrollBar()->setValue(qRound(layout.blockBoundingRect(block).top()) -
                                                 10);
            return true;
        }
    return false;
}

} // namespace kernelpad::ui
