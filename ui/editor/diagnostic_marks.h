#pragma once

#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/ui/editor/code_view.h>

#include <vector>

namespace kernelpad::ui {

/// The byte at a line and character column, both from 1; the nearest one if there is none.
long positionOf(const CodeView& view, int line, int column);

/// The squiggles and margin marks of one view. They move with the text as it is edited.
class DiagnosticMarks {
public:
    static constexpr int margin = 0;

    explicit DiagnosticMarks(CodeView& view);

    void set(const std::vector<Diagnostic>& diagnostics);
    /// Makes `set` also write each error and warning below its line.
    void spellOut() { spellsOut_ = true; }

    /// Why a line is grey: no checked work-item has run it, or a false #if keeps it from the
    /// compiler.
    enum class Dimming { Unreached, Skipped };
    /// Lines count from 1.
    void dim(const std::vector<int>& lines, Dimming why);
    bool isDimmed(int line, Dimming why = Dimming::Unreached) const;
    void applyColors();

    /// The underlined stretches of one severity, in order.
    std::vector<ByteRange> underlined(Severity severity) const;
    /// The messages of the line, if the point is on a squiggle or in the margin; one on each line.
    QString messagesAt(QPoint point) const;

private:
    struct Mark {
        int handle = 0;
        QString message;
    };

    CodeView& view_;
    std::vector<Mark> marks_;
    bool spellsOut_ = false;
};

} // namespace kernelpad::ui
