#include <kernelpad/ui/plots/plot_choice.h>

#include <QObject>

namespace kernelpad::ui {
namespace {

constexpr std::size_t mostChannels = 4;

/// Axes of length one make no difference to any view.
std::vector<std::size_t> longAxes(const Shape& shape)
{
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (shape[axis] > 1)
            axes.push_back(axis);
    return axes;
}

std::vector<Axes> pairsOf(const std::vector<std::size_t>& axes)
{
    std::vector<Axes> pairs;
    for (std::size_t second = axes.size(); second-- > 0;)
        for (std::size_t first = second; first-- > 0;)
            pairs.push_back({axes[first], axes[second]});
    return pairs;
}

std::vector<Axes> lineAxes(const Shape& shape)
{
    const std::vector<std::size_t> axes = longAxes(shape);
    std::vector<Axes> ways{Axes{}};
    if (axes.size() < 2)
        return ways;
    if (shape[axes.back()] <= mostChannels)
        ways.insert(ways.begin(), {.columns = axes[axes.size() - 2], .channels = axes.back()});
    for (std::size_t i = axes.size(); i-- > 0;)
        ways.push_back({.columns = axes[i]});
    return ways;
}

std::vector<Axes> mapAxes(const Array& array)
{
    const Shape& shape = array.shape();
    const std::vector<std::size_t> axes = longAxes(shape);
    std::vector<Axes> ways = pairsOf(axes);
    if (axes.size() < 3 || isComplex(array.dtype()))
        return ways.empty() ? std::vector{Axes{}} : ways;
    const Axes picture{axes[axes.size() - 3], axes[axes.size() - 2], axes.back()};
    const std::size_t channels = shape[axes.back()];
    // Where the columns are few too, it is more likely a stack of small matrices.
    const bool wide = shape[*picture.columns] > mostChannels;
    if (channels == 2 && wide)
        std::swap(ways[0], ways[axes.size() - 1]);
    else if (channels == 3 || channels == 4)
        ways.insert(wide ? ways.begin() : ways.end(), picture);
    return ways;
}

View defaultView(const Array& array)
{
    const Shape& shape = array.shape();
    const std::vector<std::size_t> axes = longAxes(shape);
    if (array.size() <= 1)
        return View::Table;
    const bool narrow =
        axes.size() == 2 && shape[axes[1]] <= mostChannels && shape[axes[0]] > 2 * mostChannels;
    return axes.size() == 1 || narrow ? View::Line : View::Map;
}

/// The fractions of an axis that show `element` among few enough others to tell it from them.
Interval around(std::size_t element, std::size_t length, double shown)
{
    const double size = shown / static_cast<double>(length);
    const double middle = (static_cast<double>(element) + 0.5) / static_cast<double>(length);
    return fractionsFrom(middle - size / 2, size);
}

} // namespace

const Array& latestOf(const PlotItem& item)
{
    return item.after ? *item.after : item.before.value();
}

bool isComparable(const PlotItem& item)
{
    return item.before && item.after && item.before->dtype() == item.after->dtype() &&
           item.before->shape() == item.after->shape() &&
           !sharesElements(*item.before, *item.after);
}

QString whyNot(View view, const Array& array)
{
    if (array.size() == 0)
        return QObject::tr("This array has no elements.");
    if (view == View::Map && longAxes(array.shape()).size() < 2)
        return QObject::tr("A map needs rows and columns, and this array has the shape %1.")
            .arg(QString::fromStdString(formatShape(array.shape())));
    return {};
}

std::vector<Axes> axesFor(View view, const Array& array)
{
    if (view == View::Line)
        return lineAxes(array.shape());
    if (view == View::Map)
        return mapAxes(array);
    std::vector<Axes> ways;
    if (view == View::Table)
        ways = pairsOf(longAxes(array.shape()));
    ways.emplace_back();
    return ways;
}

void PlotChoice::adaptTo(const Array& array)
{
    if (!views.empty() && array.shape() == shape_ && isComplex(array.dtype()) == complex_)
        return;
    const bool sameRank = array.shape().size() == shape_.size();
    shape_ = array.shape();
    complex_ = isComplex(array.dtype());
    marked.reset();
    if (!viewIsChosen || !whyNot(view, array).isEmpty())
        view = defaultView(array);
    for (const View each : allViews) {
        const std::vector<Axes> ways = axesFor(each, array);
        const Axes old = views[each].axes;
        const bool keep = sameRank && old.columns && std::ranges::find(ways, old) != ways.end();
        views[each] = {keep ? old : ways.front(), {}};
    }
    position.resize(shape_.size());
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
        if (!sameRank || position[axis] >= shape_[axis])
            position[axis] = 0;
}

std::shared_ptr<const PlotItem> PlotChoice::compared(const std::shared_ptr<const PlotItem>& item)
{
    if (const bool wanted = wantsExpected && item->expected;
        std::exchange(showsExpected_, wanted) != wanted)
        roles = wanted ? std::set(allRoles.begin(), allRoles.end()) : PlotChoice().roles;
    if (!showsExpected_)
        return item;
    PlotItem shown = *item;
    shown.before = item->expected;
    shown.showsExpected = true;
    return std::make_shared<const PlotItem>(std::move(shown));
}

void PlotChoice::toggle(Role role)
{
    if (showsOneRole())
        soleRole = role;
    else if (!roles.insert(role).second && roles.size() > 1)
        roles.erase(role);
}

void PlotChoice::reveal(std::size_t flatIndex)
{
    if (view == View::Histogram)
        view = longAxes(shape_).size() < 2 ? View::Line : View::Map;
    marked = flatIndex;
    position = unravelIndex(flatIndex, shape_);
    const Slice slice = sliceOf(shape_, current().axes, position);
    const Cell cell = slice.cellOf(flatIndex).value();
    if (view == View::Line) {
        current().zoom = {around(cell.column, slice.columns, 41), {}};
    } else if (view == View::Map) {
        const double across = 17;
        const double aspect = static_cast<double>(slice.rows) / static_cast<double>(slice.columns);
        current().zoom = {
            around(cell.column, slice.columns, across),
            around(cell.row, slice.rows, across * (slice.hasSquareCells() ? aspect : 1))};
    }
}

Scene sceneOf(const std::shared_ptr<const PlotItem>& item, const PlotChoice& choice)
{
    Scene scene{.item = item,
                .view = choice.view == View::Line && item->against ? View::Points : choice.view,
                .slice = sliceOf(choice.shape(), choice.current().axes, choice.position),
                .style = choice.style,
                .zoom = choice.current().zoom};
    if (scene.view == View::Map && scene.slice.channels > 1)
        scene.style.logValues = false;
    if (!isComparable(*item))
        scene.roles = {item->after ? Role::After : Role::Before};
    else
        std::ranges::copy_if(allRoles, std::back_inserter(scene.roles),
                             [&](Role role) { return choice.shows(role); });
    for (const Role role : scene.roles) {
        Plane plane{.array = role == Role::Before ? *item->before : *item->after,
                    .subtracted = role == Role::Difference ? item->before : std::nullopt,
                    .slice = scene.slice,
                    .part = choice.part,
                    .unwritten = role == Role::Before ? std::nullopt : item->unwritten};
        for (; plane.channel < scene.slice.channels; ++plane.channel)
            scene.traces.push_back({role, plane});
    }
    if (!item->failed)
        return scene;
    Plane plane{.array = *item->failed, .slice = scene.slice};
    const bool hasAfter = std::ranges::count(scene.roles, Role::After) > 0;
    const Role role = hasAfter ? Role::After : scene.roles.back();
    if (scene.view == View::Histogram) {
        plane = std::ranges::find(scene.traces, role, &PlotTrace::role)->plane;
        plane.only = item->failed;
    }
    for (; plane.channel < scene.slice.channels; ++plane.channel)
        scene.failures.push_back({role, plane});
    return scene;
}

} // namespace kernelpad::ui
