#pragma once

#include <kernelpad/ui/editor/code_view.h>

class QLabel;

namespace kernelpad::ui {

struct Word;

/// Completion and call tips for one view, which owns it.
class CodeAssist : public QObject {
    Q_OBJECT

public:
    explicit CodeAssist(CodeView& view);

    /// Lists what the word before the caret could become.
    void complete();
    /// Takes the names that the program declares, to offer them as completions.
    void setNames(std::vector<std::string> names) { names_ = std::move(names); }
    bool isShowing() const;
    void dismiss();

    /// A built-in function as rich text, with the parameter of this index in bold.
    static QString describe(const Word& function, int parameter, const QPalette& palette);

private:
    void characterTyped(char typed);
    void offerCompletions(bool requested);
    void updateCallTip();
    void showTip(const Word* function, int parameter);

    CodeView& view_;
    QLabel* tip_;
    std::vector<std::string> names_;
    bool followsCall_ = false; ///< from an opening bracket or a comma until the call is left
};

} // namespace kernelpad::ui
