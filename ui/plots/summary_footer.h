#pragma once

#include <kernelpad/ui/plots/plot_item.h>

#include <QWidget>

namespace kernelpad::ui {

/// An array's dtype and shape, and its figures before and after, as a small table.
class SummaryFooter : public QWidget {
public:
    SummaryFooter();

    void setItem(const PlotItem& item);

protected:
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fitHeight();

    std::vector<int> columnWidths(const QFontMetrics& metrics) const;

    std::vector<QStringList> rows_; ///< the first is the heading
    bool stale_ = false;
};

} // namespace kernelpad::ui
