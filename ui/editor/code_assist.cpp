#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/ui/editor/code_assist.h>
#include <kernelpad/ui/editor/highlighting.h>
#include <kernelpad/ui/editor/vocabulary.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QGuiApplication>
#include <QLabel>

#include <algorithm>

namespace kernelpad::ui {
namespace {

struct Call {
    const Word* function = nullptr;
    int argument = 0;
};

/// The innermost call of a built-in function that is still open at the end of the code.
Call openCall(const std::string& code)
{
    std::vector<Call> open;
    std::string_view previous;
    for (SourceScanner line(code); line.next();) {
        for (const std::string_view token : line.tokens()) {
            if (token == "(")
                open.push_back({findFunction(previous)});
            else if (token == ";" || token == "{" || token == "}")
                open.clear();
            else if (token == ")" && !open.empty())
                open.pop_back();
            else if (token == "," && !open.empty())
                ++open.back().argument;
            previous = token;
        }
    }
    std::erase_if(open, [](const Call& call) { return !call.function; });
    return open.empty() ? Call() : open.back();
}

/// In the coordinates of the viewport.
QPoint pointAt(const CodeView& view, long position)
{
    return {static_cast<int>(view.send(CodeView::SCI_POINTXFROMPOSITION, 0, position)),
            static_cast<int>(view.send(CodeView::SCI_POINTYFROMPOSITION, 0, position))};
}

/// QScintilla crashes if it opens a list at a point that is on no screen, as when the window hangs
/// over an edge. It may first scroll that point towards the left of the view.
bool isOnScreen(const CodeView& view, long position)
{
    const QPoint point = pointAt(view, position);
    return QGuiApplication::screenAt(view.viewport()->mapToGlobal(point)) &&
           QGuiApplication::screenAt(view.viewport()->mapToGlobal(QPoint(0, point.y())));
}

} // namespace

CodeAssist::CodeAssist(CodeView& view)
    : QObject(&view), view_(view), tip_(makeReadOut(view.viewport()))
{
    tip_->setObjectName("callTip");
    tip_->setAccessibleName(tr("Call tip"));
    tip_->setTextFormat(Qt::RichText);
    view.send(CodeView::SCI_AUTOCSETMAXHEIGHT, 8);

    connect(&view, &CodeView::SCN_CHARADDED, this,
            [this](int typed) { characterTyped(typed < 128 ? static_cast<char>(typed) : ' '); });
    connect(&view, &CodeView::SCN_AUTOCSELECTIONCHANGE, this,
            [this](const char* name) { showTip(findFunction(name ? name : ""), -1); });
    connect(&view, &CodeView::SCN_UPDATEUI, this, &CodeAssist::updateCallTip);
    connect(&view, &CodeView::SCN_FOCUSOUT, this, [this] {
        followsCall_ = false;
        tip_->hide();
    });
}

void CodeAssist::complete()
{
    followsCall_ = true;
    offerCompletions(true);
    updateCallTip();
}

bool CodeAssist::isShowing() const
{
    return view_.isListActive() || !tip_->isHidden();
}

void CodeAssist::dismiss()
{
    view_.cancelList();
    followsCall_ = false;
    tip_->hide();
}

QString CodeAssist::describe(const Word& function, int parameter, const QPalette& palette)
{
    const QString signature = qt(function.signature).toHtmlEscaped();
    const qsizetype listStart = signature.indexOf('(') + 1;
    QStringList parameters = signature.sliced(listStart).chopped(1).split(", ");
    const Colors colors = colorsOf(palette);
    if (parameters.back() == "...")
        parameter = std::min(parameter, static_cast<int>(parameters.size()) - 1);
    if (parameter >= 0 && parameter < parameters.size())
        parameters[parameter] =
            QString("<b style='color:%1'>%2</b>").arg(colors.accent.name(), parameters[parameter]);
    return QString(
               "<span style='font-family:\"%1\"'>%2%3)</span><br><span style='color:%4'>%5</span>")
        .arg(codeFont().family(), signature.first(listStart), parameters.join(", "),
             colors.muted.name(), qt(function.explanation).toHtmlEscaped());
}

void CodeAssist::characterTyped(char typed)
{
    if (isWordCharacter(typed))
        offerCompletions(false);
    else
        view_.cancelList();
    followsCall_ = followsCall_ || typed == '(' || typed == ',';
    updateCallTip();
}

void CodeAssist::offerCompletions(bool requested)
{
    constexpr std::size_t shortestUnasked = 3;
    const long caret = view_.selectedRange().end;
    const std::string prefix =
        codeIn(view_, {view_.send(CodeView::SCI_WORDSTARTPOSITION, caret, true), caret});
    if (!requested && !view_.isListActive() &&
        (prefix.size() < shortestUnasked || !isIdentifier(prefix)))
        return;

    // After a whole word, Enter must start a new line rather than choose a longer word.
    const std::vector<std::string> names = completions(prefix, names_);
    if (names.empty() || (!requested && names.front() == prefix) ||
        !isOnScreen(view_, caret - static_cast<long>(prefix.size())))
        return view_.cancelList();
    const std::string list = toList(names).join(' ').toStdString();
    view_.send(CodeView::SCI_AUTOCSETSEPARATOR, ' ');
    view_.SendScintilla(CodeView::SCI_AUTOCSHOW, prefix.size(), list.c_str());
    showTip(findFunction(names.front()), -1);
}

void CodeAssist::updateCallTip()
{
    if (view_.isListActive())
        return;
    constexpr long longestCall = 2000;
    const long caret = view_.selectedRange().end;
    const Call call =
        followsCall_ ? openCall(codeIn(view_, {std::max(0L, caret - longestCall), caret})) : Call();
    followsCall_ = call.function != nullptr;
    showTip(call.function, call.argument);
}

void CodeAssist::showTip(const Word* function, int parameter)
{
    if (!function)
        return tip_->hide();

    constexpr int gap = 2;
    const QRect room = view_.viewport()->rect().adjusted(gap, 0, -gap, 0);
    tip_->setText(describe(*function, parameter, view_.palette()));
    tip_->setWordWrap(false);
    const int width = std::min(tip_->sizeHint().width(), room.width());
    tip_->setWordWrap(true);
    tip_->resize(width, tip_->heightForWidth(width));

    const auto [x, y] = pointAt(view_, view_.selectedRange().end);
    const bool fitsAbove = y >= tip_->height() + gap;
    tip_->move(std::max(room.left(), std::min(x - width / 3, room.right() - width)),
               fitsAbove ? y - tip_->height() - gap : y + view_.textHeight(0) + gap);
    tip_->setVisible(fitsAbove || !view_.isListActive());
}

} // namespace kernelpad::ui
