#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/editor/code_view.h>
#include <kernelpad/ui/log/log_parts.h>
#include <kernelpad/ui/log/output_panel.h>
#include <kernelpad/ui/log/page_switch.h>

#include <QScrollBar>
#include <QToolButton>

#include <utility>

namespace kernelpad::ui {
namespace {

/// A view that shows its newest line for as long as the reader leaves it scrolled to the end.
CodeView* makeFollowingView()
{
    auto* view = new CodeView;
    QScrollBar* bar = view->verticalScrollBar();
    QObject::connect(bar, &QScrollBar::rangeChanged, view, [bar, end = bar->maximum()]() mutable {
        if (bar->value() >= std::exchange(end, bar->maximum()))
            bar->setValue(end);
    });
    return view;
}

} // namespace

void OutputPanel::Stream::append(std::string_view bytes)
{
    // Scintilla lays out a whole line to paint any of it, and printf needs no line ends.
    constexpr std::size_t longestLine = 2000;
    constexpr std::size_t longestWord = 40;
    constexpr std::size_t largestWrapped = 50'000;
    const std::string_view taken = bytes.substr(0, maxBytes - kept);
    kept += taken.size();
    dropped += bytes.size() - taken.size();

    std::string text;
    for (const char byte : taken) {
        const bool continuesCharacter = (byte & 0xC0) == 0x80 && lineLength < longestLine + 3;
        if (lineLength >= longestLine && byte != '\n' && !continuesCharacter) {
            text += '\n';
            lineLength = 0;
        }
        text += byte;
        lineLength = byte == '\n' ? 0 : lineLength + 1;
        // If there is a space near the limit, the break comes there and not inside a number.
        if (byte == ' ' && lineLength > longestLine - longestWord)
            lineLength = longestLine;
    }

    // Wrapping lays out every line.
    view->setWrapMode(kept <= largestWrapped ? CodeView::WrapWord : CodeView::WrapNone);
    view->replaceRange({view->length(), view->length()}, text);
}

OutputPanel::OutputPanel(QWidget* parent)
    : QWidget(parent), output_{makeFollowingView()}, driver_{makeFollowingView()},
      pages_(new PageSwitch),
      hint_(makePageHint(
          tr("What a kernel prints shows here when it ends; a stop or a crash can lose it.\n"
             "if (get_global_id(0) == 0) printf(\"%f\\n\", a[0]);"))),
      note_(makeLabel({}, "warning")), outputPage_(widgetWith(columnLayout({output_.view, hint_}))),
      bar_(makeSlimBar(
          {{note_, 1},
           pages_->addPage(outputPage_, "printf", tr("What the kernels printed")),
           pages_->addPage(driver_.view, tr("Driver"), tr("What the driver itself printed"))}))
{
    output_.view->setAccessibleName(tr("Kernel output"));
    driver_.view->setAccessibleName(tr("Driver messages"));
    hint_->setObjectName("hint");
    note_->setObjectName("dropped");
    note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(columnLayout({bar_, {pages_, 1}}, tight));
    connect(pages_, &PageSwitch::currentChanged, note_, [this] { refresh(); });
    refresh();
}

void OutputPanel::clear()
{
    for (Stream* stream : {&output_, &driver_}) {
        *stream = {stream->view};
        stream->view->setContents({});
        stream->view->setScrollWidth(1);
    }
    pages_->setCurrentWidget(outputPage_);
    refresh();
}

void OutputPanel::appendOutput(std::string_view bytes)
{
    output_.append(bytes);
    refresh();
}

void OutputPanel::appendDriverMessages(std::string_view bytes)
{
    driver_.append(bytes);
    refresh();
}

void OutputPanel::addDropped(std::uint64_t bytes)
{
    output_.dropped += bytes;
    refresh();
}

std::string OutputPanel::output() const
{
    return std::string(output_.view->contents());
}

std::string OutputPanel::driverMessages() const
{
    return std::string(driver_.view->contents());
}

void OutputPanel::refresh()
{
    const Stream& shown = pages_->currentWidget() == outputPage_ ? output_ : driver_;
    note_->setText(shown.dropped == 0
                       ? QString()
                       : tr("Showing the first %1; %2 more was dropped.")
                             .arg(qt(formatBytes(shown.kept)), qt(formatBytes(shown.dropped))));
    output_.view->setVisible(output_.kept > 0);
    hint_->setVisible(output_.kept == 0);
    pages_->buttonOf(outputPage_)->setVisible(driver_.kept > 0);
    pages_->buttonOf(driver_.view)->setVisible(driver_.kept > 0);
    bar_->setVisible(driver_.kept > 0 || shown.dropped > 0);
}

} // namespace kernelpad::ui
