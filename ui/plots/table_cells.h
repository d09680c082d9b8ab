#pragma once

#include <kernelpad/ui/plots/scene.h>

namespace kernelpad::ui {

/// A scene as rows and columns of text: a matrix of one role, or a list of elements with a column
/// for each role.
class TableCells {
public:
    /// As much as a spreadsheet takes in at once; saving the array has no such limit.
    static constexpr std::size_t mostCopied = 1'000'000;

    explicit TableCells(std::shared_ptr<const Scene> scene) : scene_(std::move(scene)) {}

    const Scene& scene() const { return *scene_; }
    bool isList() const { return scene_->slice.rowStride == 0; }
    std::size_t rows() const { return isList() ? scene_->slice.columns : scene_->slice.rows; }
    std::size_t columns() const { return isList() ? scene_->roles.size() : scene_->slice.columns; }

    QString rowName(std::size_t row) const;
    QString columnName(std::size_t column) const;
    QString text(const Cell& cell) const;
    /// The same, but a matrix has the expected value beside each that fails.
    QString shownText(const Cell& cell) const;
    bool failed(const Cell& cell) const;

    std::size_t flatIndex(const Cell& cell) const;
    std::optional<Cell> cellOf(std::size_t index) const;

    /// The cells between two corners, a line for each row and tabs between the columns. Throws an
    /// Input error for more than mostCopied.
    QString copy(const Cell& corner, const Cell& opposite) const;

private:
    Role roleOf(std::size_t column) const { return scene_->roles[isList() ? column : 0]; }

    std::shared_ptr<const Scene> scene_;
};

} // namespace kernelpad::ui
