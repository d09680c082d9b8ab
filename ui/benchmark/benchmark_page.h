#pragma once

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// Measures the device, and compares it with other devices and dates.
class BenchmarkPage : public QWidget {
    Q_OBJECT

public:
    explicit BenchmarkPage(Session& session);

signals:
    /// A result has been added to the history, or removed from it.
    void historyChanged();
};

} // namespace kernelpad::ui
