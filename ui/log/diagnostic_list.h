#pragma once

#include <kernelpad/model/diagnostic.h>

#include <QAbstractListModel>
#include <QListView>

#include <vector>

namespace kernelpad::ui {

QIcon severityIcon(Severity severity, const QPalette& palette);

class DiagnosticModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// "blur.cl:4", or nothing for a message without a place.
    static constexpr int placeRole = Qt::UserRole;

    using QAbstractListModel::QAbstractListModel;

    void setDiagnostics(std::vector<Diagnostic> diagnostics);
    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<Diagnostic> diagnostics_;
};

/// A compiler's messages, wrapped to the list's width, with each one's place on the right.
class DiagnosticList : public QListView {
    Q_OBJECT

public:
    explicit DiagnosticList(QWidget* parent = nullptr);

    void setDiagnostics(std::vector<Diagnostic> diagnostics);
    const std::vector<Diagnostic>& diagnostics() const { return model_->diagnostics(); }

signals:
    /// A click or Enter on a message that has a place.
    void placeActivated(const std::string& file, int line, int column);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void activate(const QModelIndex& index);

    DiagnosticModel* model_;
};

} // namespace kernelpad::ui
