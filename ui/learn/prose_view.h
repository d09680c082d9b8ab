#pragma once

#include <QWidget>

namespace kernelpad::ui {

/// A lesson's Markdown, with its figures and formulas drawn. It hides itself while it is empty.
class ProseView : public QWidget {
public:
    ProseView();

    void setProse(const QString& markdown);

private:
    QString markdown_;
};

} // namespace kernelpad::ui
