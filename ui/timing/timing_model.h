#pragma once

#include <kernelpad/protocol/report.h>

#include <QAbstractTableModel>

namespace kernelpad::ui {

/// A run's phases in order: build, upload, each kernel step, read-back.
class TimingModel : public QAbstractTableModel {
public:
    enum Column { Name, Bar, Time, Rate, ColumnCount };
    enum Role {
        Start = Qt::UserRole, ///< on the timeline of the work on the device, from 0 to 1
        Share,                ///< of that timeline; negative for the build, which is not to scale
        IsKernel,
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Null empties it.
    void setReport(const RunReport* report);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Phase {
        QString name;
        double seconds = 0;
        QString rate;
        QString explanation;
        bool isKernel = false;
        bool isToScale = true;
        double start = 0;

        bool operator==(const Phase&) const = default;
    };

    std::vector<Phase> phases_;
    double total_ = 0;
};

} // namespace kernelpad::ui
