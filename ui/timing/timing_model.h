#pragma once

#include <kernelpad/protocol/report.h>

#include <QStandardItemModel>

namespace kernelpad::ui {

/// A run's phases in order: build, upload, each kernel step, read-back.
class TimingModel : public QStandardItemModel {
public:
    enum Column { Name, Bar, Time, Rate, ColumnCount };
    /// What the Bar column holds.
    enum Role {
        Start = Qt::UserRole, ///< on the timeline of the work on the device, from 0 to 1
        Share,                ///< of that timeline; negative for the build, which is not to scale
        IsKernel,
    };

    explicit TimingModel(QObject* parent = nullptr) : QStandardItemModel(0, ColumnCount, parent) {}

    /// Null empties it.
    void setReport(const RunReport* report);

private:
    struct Phase {
        QString name;
        double seconds = 0;
        QString rate;
        QString explanation;
        bool isKernel = false;
        bool isToScale = true;

        bool operator==(const Phase&) const = default;
    };

    void fill();

    std::vector<Phase> phases_;
};

} // namespace kernelpad::ui
