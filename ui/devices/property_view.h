#pragma once

#include <kernelpad/ui/devices/property_model.h>

#include <QWidget>

class QLabel;
class QLineEdit;
class QToolButton;
class QTreeView;

namespace kernelpad::ui {

/// A searchable table of properties.
class PropertyView : public QWidget {
    Q_OBJECT

public:
    /// With `otherPicker`, which goes into its bar, the view is for comparing two devices.
    explicit PropertyView(QWidget* otherPicker = nullptr);

    void setColumns(const std::vector<PropertyModel::Column>& columns);
    void focusSearch();
    QString text() const { return model_->text(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void arrange();
    void shareWidth();

    PropertyModel* model_;
    QLineEdit* search_;
    QToolButton* differencesOnly_;
    QLabel* tally_;
    QTreeView* view_;
    QLabel* nothing_;
};

} // namespace kernelpad::ui
