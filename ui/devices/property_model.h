#pragma once

#include <kernelpad/model/devices/device_table.h>

#include <QStandardItemModel>

namespace kernelpad::ui {

/// Groups, properties and the items of lists, with a column of values for each device.
class PropertyModel : public QStandardItemModel {
    Q_OBJECT

public:
    using QStandardItemModel::QStandardItemModel;

    struct Column {
        std::string title;
        std::vector<Property> properties;
    };

    void setColumns(const std::vector<Column>& columns);
    void narrow(const QString& search, bool differencesOnly);

    /// The groups that are shown, in the order of the top-level rows.
    const std::vector<PropertyRow>& shown() const { return shown_; }
    /// "12 of 118 properties", or for a comparison "41 of 130 properties differ"
    QString tally() const;
    /// What is shown, as plain text.
    QString text() const;

private:
    void rebuild();

    std::vector<std::string> titles_;
    std::vector<PropertyRow> all_;
    std::vector<PropertyRow> shown_;
    std::string search_;
    bool differencesOnly_ = false;
};

} // namespace kernelpad::ui
