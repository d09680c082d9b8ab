#pragma once

#include <kernelpad/model/devices/device_advice.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/ui/theme/blocks.h>

#include <QScrollArea>

class QVBoxLayout;

// The blocks that summaries and notices are made of.

namespace kernelpad::ui {

/// A scrolling column of blocks, packed at the top.
class CardColumn : public QScrollArea {
public:
    /// The column is centred once there is more room than `maximumWidth`.
    explicit CardColumn(int maximumWidth = QWIDGETSIZE_MAX);

    void clear();
    void add(QWidget* block);

private:
    int maximumWidth_;
    QVBoxLayout* blocks_ = nullptr;
};

/// A grid of the figures, and under it a list of the features.
QWidget* makeSummaryCards(const std::vector<SummaryLine>& lines);
/// A card about something that went wrong.
QWidget* makeWarningCard(const QString& title, const QString& text);
/// A card with the command that installs a driver, and a button that copies it.
QWidget* makeAdviceCard(const DriverAdvice& advice);

} // namespace kernelpad::ui
