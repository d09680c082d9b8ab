#pragma once

#include <kernelpad/ui/plots/scene.h>

#include <map>
#include <set>

namespace kernelpad::ui {

/// The newest values of an item, which must have some.
const Array& latestOf(const PlotItem& item);

/// True if there are values from before and after a kernel wrote them, of one dtype and shape.
bool isComparable(const PlotItem& item);

/// Why this view can't show the array; empty if it can.
QString whyNot(View view, const Array& array);

/// The ways in which a view can lay out the array, the most natural first.
std::vector<Axes> axesFor(View view, const Array& array);

/// How the user wants to see one array. It outlives the array's values.
struct PlotChoice {
    struct PerView {
        Axes axes;
        Zoom zoom;
    };

    View view = View::Line;
    bool viewIsChosen = false;
    std::map<View, PerView> views;
    std::vector<std::size_t> position; ///< along each axis, for those that are held
    Part part = Part::Magnitude;
    std::set<Role> roles{Role::Before, Role::After};
    Role soleRole = Role::After; ///< for a table of rows and columns, which has room for one
    bool wantsExpected = true;   ///< in place of the values before, while a check fails
    PlotStyle style;
    std::optional<std::size_t> marked; ///< the element that was last asked for

    /// Keeps what still applies to these values, and falls back on defaults for the rest.
    void adaptTo(const Array& array);
    /// The item as it is to be drawn. A change of what it is compared with resets the roles.
    std::shared_ptr<const PlotItem> compared(const std::shared_ptr<const PlotItem>& item);
    /// Shows or hides a role. The last one on show stays.
    void toggle(Role role);
    /// Marks an element and brings it into the view.
    void reveal(std::size_t flatIndex);

    PerView& current() { return views.at(view); }
    const PerView& current() const { return views.at(view); }
    const Shape& shape() const { return shape_; }
    bool showsOneRole() const { return view == View::Table && current().axes.rows; }
    bool shows(Role role) const { return showsOneRole() ? role == soleRole : roles.contains(role); }

private:
    Shape shape_;
    bool complex_ = false;
    bool showsExpected_ = false;
};

/// Describes the scene for a choice that has been adapted to the item. It reads no element.
Scene sceneOf(const std::shared_ptr<const PlotItem>& item, const PlotChoice& choice);

} // namespace kernelpad::ui
