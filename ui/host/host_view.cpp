#include <kernelpad/ui/editor/highlighting.h>
#include <kernelpad/ui/host/host_view.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>

#include <Qsci/qscilexercpp.h>

namespace kernelpad::ui {
namespace {

constexpr int timeMargin = 0;
constexpr int gapMargin = 1;
constexpr int tintMarker = 0;
constexpr int timeStyle = 50;
constexpr int staleTimeStyle = 51;

constexpr auto cppKeywords = "auto bool break catch char const double false float for if int long "
                             "return static_cast true try";
constexpr auto calls =
    "get_platforms Platform Device Context CommandQueue Buffer Program Kernel Sampler Local "
    "LocalMemory NDRange NullRange build finish set_arg setArg enqueue_copy enqueue_fill_buffer "
    "enqueue_nd_range_kernel enqueueFillBuffer enqueueNDRangeKernel enqueueReadBuffer "
    "enqueueWriteBuffer";

} // namespace

HostView::HostView()
{
    setAccessibleName(tr("Host program"));
    setWrapMode(WrapWhitespace);
    setWrapIndentMode(WrapIndentIndented);
    setMarginType(timeMargin, TextMarginRightJustified);
    setMarginWidth(gapMargin, 3);
    setMarginMarkerMask(gapMargin, 0);
    markerDefine(Background, tintMarker);
    HostView::applyColors();
}

void HostView::setListing(host::Listing listing, host::Language language)
{
    long top = send(SCI_DOCLINEFROMVISIBLE, firstVisibleLine());
    const auto section = static_cast<std::size_t>(sectionAtTop());
    // Lines above may have come or gone.
    if (listing.starts.size() == listing_.starts.size() && section < listing.starts.size())
        top += static_cast<long>(listing.starts[section]) -
               static_cast<long>(listing_.starts[section]);
    const std::string text = listing.text();
    listing_ = std::move(listing);
    language_ = language;
    if (text == contents())
        return;
    if (language == host::Language::Cpp) {
        send(SCI_SETLEXER, SCLEX_CPP);
        SendScintilla(SCI_SETKEYWORDS, std::uintptr_t{0}, cppKeywords);
    } else {
        installPythonLexer(*this);
    }
    SendScintilla(SCI_SETKEYWORDS, std::uintptr_t{1}, calls);
    setContents(text);
    applyColors();
    scrollTo(static_cast<int>(top));
}

void HostView::setTimes(const QStringList& times, bool stale)
{
    clearMarginText();
    for (qsizetype section = 0; section < times.size(); ++section)
        setMarginText(static_cast<int>(listing_.starts.at(static_cast<std::size_t>(section))),
                      times[section] + ' ', stale ? staleTimeStyle : timeStyle);
    const long widest = SendScintilla(SCI_TEXTWIDTH, timeStyle, " Σ 88.8 µs ");
    setMarginWidth(timeMargin, times.join("").isEmpty() ? 0 : static_cast<int>(widest));
}

int HostView::mark(const Place& cell)
{
    markerDeleteAll();
    int first = -1;
    for (int line = 0; line < std::ssize(listing_.lines); ++line) {
        const Place& own = listing_.lines[static_cast<std::size_t>(line)].cell;
        if (cell.section == Place::Section::Notebook || own.section != cell.section ||
            std::ranges::mismatch(cell.path, own.path).in1 != cell.path.end())
            continue;
        markerAdd(line, tintMarker);
        first = first < 0 ? line : first;
    }
    return first;
}

void HostView::showSection(int index)
{
    if (index >= 0 && index < std::ssize(listing_.starts))
        scrollTo(static_cast<int>(listing_.starts[static_cast<std::size_t>(index)]));
}

void HostView::scrollTo(int line)
{
    // Scintilla otherwise wraps lines at leisure, and can't yet know where this one is.
    ensureLineVisible(line);
    setFirstVisibleLine(static_cast<int>(send(SCI_VISIBLEFROMDOCLINE, line)));
}

int HostView::sectionAtTop() const
{
    const auto top = static_cast<std::size_t>(send(SCI_DOCLINEFROMVISIBLE, firstVisibleLine()));
    const auto next = std::ranges::upper_bound(listing_.starts, top + 1);
    return std::max(static_cast<int>(next - listing_.starts.begin()) - 1, 0);
}

void HostView::applyColors()
{
    CodeView::applyColors();
    const Colors colors = colorsOf(palette());
    const QColor base = palette().base().color();
    const auto paint = [&](int style, const QColor& color) {
        SendScintilla(SCI_STYLESETFORE, static_cast<unsigned long>(style), color);
    };
    if (language_ == host::Language::Cpp) {
        applySyntaxColors(*this);
        setSyntaxColor(*this, QsciLexerCPP::KeywordSet2, Syntax::Function);
    } else {
        applyPythonColors(*this);
    }

    setMarginsBackgroundColor(base);
    send(SCI_SETMARGINTYPEN, gapMargin, SC_MARGIN_BACK);
    paint(timeStyle, colors.accent);
    paint(staleTimeStyle, colors.muted);
    send(SCI_STYLESETITALIC, staleTimeStyle, true);
    setMarkerBackgroundColor(paled(colors.accent, 0.16F, palette()), tintMarker);
}

} // namespace kernelpad::ui
