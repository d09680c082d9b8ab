#pragma once

#include <kernelpad/export/host_program.h>
#include <kernelpad/ui/editor/code_view.h>

namespace kernelpad::ui {

/// A host program, with times in the margin and one cell's lines marked.
class HostView : public CodeView {
    Q_OBJECT

public:
    HostView();

    /// Keeps the view scrolled to the same place in the same section.
    void setListing(host::Listing listing, host::Language language);
    /// Takes one time for each section; `stale` dims them.
    void setTimes(const QStringList& times, bool stale);
    /// Returns the first marked line, or -1. A loop's lines include those of its steps.
    int mark(const Place& cell);

    void showSection(int index);
    void scrollTo(int line);
    /// The index of the section that the top line belongs to.
    int sectionAtTop() const;

protected:
    void applyColors() override;

private:
    host::Listing listing_;
    host::Language language_ = host::Language::Python;
};

} // namespace kernelpad::ui
