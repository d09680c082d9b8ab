#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QObject>
#include <QRegularExpression>

namespace kernelpad::ui {

QString viewName(View view)
{
    const std::array names{QObject::tr("Line"), QObject::tr("Histogram"), QObject::tr("Map"),
                           QObject::tr("Table")};
    return names.at(static_cast<std::size_t>(view));
}

QString purposeOf(View view)
{
    const std::array purposes{QObject::tr("Values against their index"),
                              QObject::tr("How many elements have each value"),
                              QObject::tr("Rows and columns as colours, or as a picture"),
                              QObject::tr("Every value, exactly")};
    return purposes.at(static_cast<std::size_t>(view));
}

QString roleName(Role role, bool showsExpected)
{
    const std::array names{showsExpected ? QObject::tr("expected") : QObject::tr("before"),
                           showsExpected ? QObject::tr("actual") : QObject::tr("after"),
                           QObject::tr("difference")};
    return names.at(static_cast<std::size_t>(role));
}

QString partName(Part part)
{
    const std::array names{QObject::tr("magnitude"), QObject::tr("phase"), QObject::tr("real part"),
                           QObject::tr("imaginary part")};
    return names.at(static_cast<std::size_t>(part));
}

QString seriesName(const Scene& scene, Role role)
{
    return isComparable(*scene.item) ? roleName(role, scene.item->showsExpected) : scene.item->name;
}

std::optional<QString> columnHeading(const PlotItem& item, std::size_t column)
{
    const Shape& shape = latestOf(item).shape();
    if (shape.size() != 2 || shape[1] != item.columnNames.size() || column >= shape[1] ||
        item.columnNames[column].empty())
        return std::nullopt;
    return qt(item.columnNames[column]);
}

QString indexText(std::size_t flatIndex, const Shape& shape)
{
    QStringList numbers;
    for (const std::size_t position : unravelIndex(flatIndex, shape))
        numbers << QString::number(position);
    return numbers.join(", ");
}

std::size_t parseIndex(const QString& text, const Shape& shape)
{
    const std::size_t size = elementCount(shape);
    QStringList words = text.split(QRegularExpression(R"([\s,\[\]]+)"), Qt::SkipEmptyParts);
    // With one axis, commas can only be those of "50,000".
    if (shape.size() < 2)
        words = QStringList{words.join("")};
    const Shape lengths = words.size() == 1 ? Shape{size} : shape;
    bool fits = std::ssize(lengths) == words.size();
    std::size_t index = 0;
    for (std::size_t axis = 0; fits && axis < lengths.size(); ++axis) {
        const std::size_t position = words[static_cast<qsizetype>(axis)].toULongLong(&fits);
        fits = fits && position < lengths[axis];
        index = index * lengths[axis] + position;
    }
    if (fits)
        return index;
    const std::string perAxis =
        ", or one for each axis, up to " + indexText(size - 1, shape).toStdString();
    throw inputError("There is no element '{}' in an array of shape {}. Give an index from "
                     "0 to {}{}.",
                     text.toStdString(), formatShape(shape), formatCount(size - 1),
                     shape.size() > 1 ? perAxis : "");
}

QString valueText(const PlotItem& item, Role role, std::size_t flatIndex)
{
    if (role != Role::Before && item.isUnwritten(flatIndex))
        return QObject::tr("unwritten");
    QString text =
        qt(role == Role::Difference
               ? formatDifference(*item.after, *item.before, flatIndex)
               : formatElement(role == Role::Before ? *item.before : *item.after, flatIndex));
    return text.replace("-nan", "nan").replace("nan", "NaN");
}

QString describeCell(const Scene& scene, const Cell& cell)
{
    const PlotItem& item = *scene.item;
    const bool pixel = scene.view == View::Map && scene.slice.channels > 1;
    std::vector<std::size_t> elements;
    for (std::size_t channel = 0; channel < scene.slice.channels; ++channel)
        if (pixel || channel == cell.channel)
            elements.push_back(scene.slice.flatIndex({cell.row, cell.column, channel}));

    QString index = indexText(elements.front(), latestOf(item).shape());
    if (pixel)
        index.truncate(index.lastIndexOf(','));
    QStringList lines{item.name + '[' + index + ']'};
    const int nameWidth = static_cast<int>(roleName(scene.roles.back()).size());
    for (const Role role : scene.roles) {
        QStringList values;
        for (const std::size_t element : elements)
            values << valueText(item, role, element);
        const QString name =
            roleName(role, item.showsExpected)
                .leftJustified(std::max(nameWidth, item.showsExpected ? 8 : 6) + 1);
        lines << (isComparable(item) ? name : QString()) + values.join(", ");
    }
    if (std::ranges::any_of(elements, [&](std::size_t element) { return item.fails(element); }))
        lines << QObject::tr("✕ fails a check");
    return lines.join('\n');
}

} // namespace kernelpad::ui
