#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/monitor/sampling.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/trace_text.h>

#include <QObject>
#include <QRegularExpression>

#include <set>

namespace kernelpad::ui {
namespace {

using Kind = TraceSelection::Kind;
using Grade = SiteRating::Grade;

constexpr std::array<const char*, 3> kindNouns{"read", "write", "atomic"};

QString counted(std::uint64_t count, std::string_view noun)
{
    return qt(formatCount(count, noun));
}

/// "4", "0.5", "7.97"
QString shortFigure(double value)
{
    QString text = qt(formatFigure(value));
    if (text.contains('.') && !text.contains('e'))
        text.remove(QRegularExpression(R"(\.?0*$)"));
    return text;
}

bool isImage(const TraceModel& model, const Access& access)
{
    const std::string& type = model.trace().arrays[access.array].typeName;
    return type == "image1d_t" || type == "image2d_t" || type == "image3d_t";
}

QString groupName(const TraceModel& model, std::uint64_t item)
{
    return qt(formatId(model.range().groupId(model.range().groupOf(item))));
}

/// "2 reads and 1 write"
QString tally(std::span<const Access> accesses)
{
    std::vector<std::string> parts;
    for (std::size_t kind = 0; kind < kindNouns.size(); ++kind)
        if (const auto count = std::ranges::count(accesses, AccessKind(kind), &Access::kind))
            parts.push_back(formatCount(count, kindNouns.at(kind)));
    return qt(joinWords(parts));
}

QString elementTitle(const TracedArray& array, std::int64_t element)
{
    QString name = qt(array.elementName(element));
    if (array.declared || array.shape.size() < 2 || element < 0 ||
        std::cmp_greater_equal(element, array.size()))
        return name;
    const Shape index = unravelIndex(static_cast<std::size_t>(element), array.shape);
    return index.size() == 2
               ? QObject::tr("%1: row %2, column %3").arg(name).arg(index[0]).arg(index[1])
               : QObject::tr("%1: at %2").arg(name, qt(formatShape(index)));
}

QString elementSummary(const TraceModel& model, const TraceSelection& selection,
                       std::span<const Access> accesses)
{
    const TracedArray& array = model.trace().arrays[selection.array];
    if (accesses.empty())
        return selection.phase ? QObject::tr("Nobody touches it in this phase.")
                               : QObject::tr("No recorded work-item touches it.");
    const TouchedCells items = model.itemsIn(accesses, selection);
    const auto racing = std::ranges::count_if(
        items, [](const TouchedCell& item) { return item.touches & touch::race; });
    QString text =
        QObject::tr("%1 by %2.").arg(tally(accesses), counted(items.size(), "work-item"));
    if (accesses.front().outside())
        text += QObject::tr(" Out of bounds: %1 has %2.")
                    .arg(qt(array.name), counted(array.size(), "element"));
    else if (racing > 0)
        text += QObject::tr(" They race: no barrier puts them in order.");
    return text;
}

} // namespace

QString sizesText(const Shape& sizes)
{
    QStringList parts;
    for (const std::size_t size : sizes)
        parts << qt(formatCount(size));
    return parts.join(" × ");
}

QString itemName(const TraceModel& model, std::uint64_t item)
{
    return qt(formatId(model.range().globalId(item)));
}

QString accessVerb(AccessKind kind)
{
    const std::array verbs{QObject::tr("reads"), QObject::tr("writes"), QObject::tr("updates")};
    return verbs.at(static_cast<std::size_t>(kind));
}

QString arrayCaption(const TraceModel& model, std::size_t array, std::uint64_t item)
{
    const TracedArray& target = model.trace().arrays[array];
    const QString type =
        qt(target.typeName + (target.shape.empty() ? "" : formatShape(target.shape)));
    if (target.isLocal())
        return QObject::tr("local %1, group %2").arg(type, groupName(model, item));
    const QString text = (target.space == AddressSpace::Constant ? "constant " : "global ") + type;
    return target.notebookArray.empty() || target.notebookArray == target.name
               ? text
               : QObject::tr("%1: array %2").arg(text, qt(target.notebookArray));
}

QString selectionTitle(const TraceModel& model, const TraceSelection& selection)
{
    switch (selection.kind) {
    case Kind::Item:
        return QObject::tr("Work-item %1").arg(itemName(model, selection.item));
    case Kind::Group:
        return QObject::tr("Work-group %1").arg(groupName(model, selection.item));
    case Kind::Element:
        return elementTitle(model.trace().arrays[selection.array], selection.element);
    default:
        return QObject::tr("Warp %1 of work-group %2")
            .arg(model.range().rankOf(selection.item) / hardware::warpSize)
            .arg(groupName(model, selection.item));
    }
}

QString selectionSummary(const TraceModel& model, const TraceSelection& selection,
                         std::span<const Access> accesses)
{
    if (selection.kind == Kind::Element)
        return elementSummary(model, selection, accesses);
    if (!model.recordedGroupOf(selection.item))
        return QObject::tr("Its work-group, number %1, was not recorded.")
            .arg(model.range().groupOf(selection.item));
    const QString did = !accesses.empty()                 ? tally(accesses)
                        : selection.kind == Kind::Request ? QObject::tr("not at this line")
                        : selection.phase                 ? QObject::tr("idle in this phase")
                                                          : QObject::tr("no access to memory");
    if (selection.kind == Kind::Item)
        return QObject::tr("Local id %1 in work-group %2: %3.")
            .arg(qt(formatId(model.range().localId(selection.item))),
                 groupName(model, selection.item), did);
    const TouchedCells items = model.itemsIn(accesses, selection);
    const auto busy = std::ranges::count_if(
        items, [](const TouchedCell& item) { return item.touches & touch::any; });
    const QString all = counted(items.size(), "work-item");
    if (busy > 0 && busy < std::ssize(items))
        return QObject::tr("%1 of %2: %3.").arg(qt(formatCount(busy)), all, did);
    return (selection.kind == Kind::Group ? QObject::tr("%1: %2.") : QObject::tr("%1 in step: %2."))
        .arg(all, did);
}

QString readOutText(const TraceModel& model, const TraceSelection& selection,
                    std::span<const Access> accesses)
{
    constexpr std::size_t most = 5;
    const Trace& trace = model.trace();
    QStringList lines{selectionTitle(model, selection),
                      selectionSummary(model, selection, accesses)};
    for (const Access& access : accesses.first(std::min(most, accesses.size()))) {
        const QString line = QString::number(trace.lines[access.line].line);
        const QString value = qt(trace.describeValue(access));
        lines << (selection.kind == Kind::Element
                      ? QObject::tr("Line %1: work-item %2 %3 %4")
                            .arg(line, itemName(model, access.item), accessVerb(access.kind), value)
                      : QObject::tr("Line %1: %2 %3 = %4")
                            .arg(line, accessVerb(access.kind), qt(trace.describeTarget(access)),
                                 value));
    }
    if (accesses.size() > most)
        lines << QObject::tr("and %1 more").arg(qt(formatCount(accesses.size() - most)));
    return lines.join('\n');
}

QString phaseText(const TraceModel& model, const TraceSelection& selection)
{
    const Trace& trace = model.trace();
    if (!selection.phase)
        return trace.phases() == 1 ? QObject::tr("No barriers, so one phase")
                                   : QObject::tr("All %1").arg(counted(trace.phases(), "phase"));
    QString text = QObject::tr("Phase %1 of %2").arg(*selection.phase + 1).arg(trace.phases());
    const TracedGroup* group = model.recordedGroupOf(selection.item);
    if (!group || group->barriers.empty() || *selection.phase > group->barriers.size())
        return text;
    return *selection.phase < group->barriers.size()
               ? QObject::tr("%1, up to the barrier on line %2")
                     .arg(text)
                     .arg(trace.lines[group->barriers[*selection.phase]].line)
               : QObject::tr("%1, after the last barrier").arg(text);
}

QString faultText(const TraceModel& model, const TraceFault& fault)
{
    const Trace& trace = model.trace();
    const QString elements = counted(fault.elements, "element");
    const QString array = qt(trace.arrays[fault.first.array].name);
    if (fault.kind == touch::race)
        return QObject::tr("Data race: work-items fight over %1 of %2.").arg(elements, array);
    return QObject::tr("Out of bounds: work-items touch %1 outside %2, first on line %3.")
        .arg(elements, array, QString::number(trace.lines[fault.first.line].line));
}

SiteRating rateSite(const TraceModel& model, const AccessSite& site)
{
    if (isImage(model, site.sample.front()))
        return {Grade::Unknown, QObject::tr("Image: not modelled")};
    const LineCounts& line = site.line;
    const AccessCounts& counts = line.counts;
    if (line.kind == AccessKind::Atomic && counts.same > counts.adjacent + counts.apart)
        return {Grade::Fair, QObject::tr("Atomics take turns")};
    QString cost = qt(describeCost(line));
    const bool good = line.isFlawless();
    if (!good && line.space != AddressSpace::Local)
        cost =
            QObject::tr("%1× the traffic").arg(shortFigure(std::round(counts.waste() * 10) / 10));
    cost[0] = cost[0].toUpper();
    return {good ? Grade::Good : counts.waste() <= 2 ? Grade::Fair : Grade::Poor, cost};
}

QString siteCountText(const TraceModel& model, const LineCounts& line)
{
    const LaunchCounts& all = model.trace().counts;
    const double each = all.perItem(line.counts);
    const QString noun = kindNouns.at(static_cast<std::size_t>(line.kind));
    if (each < 0.1 && all.groups > 0 && line.counts.accesses % all.groups == 0)
        return QObject::tr("%1 per work-group")
            .arg(counted(line.counts.accesses / all.groups, noun.toStdString()));
    const QString figure = shortFigure(each < 0.1 ? each : std::round(each * 100) / 100);
    return QObject::tr("%1 %2 per work-item").arg(figure, figure == "1" ? noun : noun + 's');
}

QString neighboursText(const LineCounts& line)
{
    const std::string neighbours = describeNeighbours(line);
    return neighbours.empty() ? QObject::tr("no neighbours take part")
                              : QObject::tr("neighbours: %1").arg(qt(neighbours));
}

QString requestText(const TraceModel& model, std::span<const Access> request)
{
    const AccessCounts counts = model.trace().countRequest(request);
    if (counts.accesses == 0)
        return request.empty() ? QObject::tr("This warp doesn't get here.")
                               : QObject::tr("All of these accesses are out of bounds.");
    if (isImage(model, request.front()))
        return QObject::tr("These are the pixels as if they lay in rows. A GPU lays out an image "
                           "in its own way, so the cost is not known.");
    const bool ideal = counts.cost <= counts.idealCost;
    QString text;
    if (model.trace().arrays[request.front().array].isLocal())
        text = ideal ? QObject::tr("No bank has more to do than it must: the warp takes %1.")
                           .arg(counted(counts.cost, "turn"))
                     : QObject::tr("One bank is asked for %1 different words, so the warp takes %1 "
                                   "turns where %2 would do. Padding rows often helps.")
                           .arg(counts.cost)
                           .arg(counts.idealCost);
    else
        text = ideal
                   ? QObject::tr("The warp moves %1 of %2 bytes, and no fewer would do.")
                         .arg(counted(counts.cost, "segment"))
                         .arg(hardware::segmentBytes)
                   : QObject::tr("The warp moves %1 whole segments of %2 bytes, and uses only the "
                                 "solid parts. Side by side, %3 would do.")
                         .arg(counts.cost)
                         .arg(hardware::segmentBytes)
                         .arg(counts.idealCost);
    if (request.front().kind == AccessKind::Atomic)
        text += QObject::tr(" Atomics on one element also wait for each other.");
    return text;
}

QString coverageText(const Trace& trace, bool localChosen)
{
    const std::size_t all = trace.range.groupCount();
    QString text = trace.groups.size() == all
                       ? QObject::tr("All work-groups were recorded.")
                       : QObject::tr("%1 of %2 were recorded; the others are pale.")
                             .arg(qt(formatCount(trace.groups.size())), counted(all, "work-group"));
    if (localChosen)
        text += QObject::tr(" The step has no local size, so %1 was taken.")
                    .arg(sizesText(trace.range.local));
    for (const std::string& limit : trace.limits)
        text += ' ' + qt(limit);
    return text;
}

QString groupListText(const std::vector<std::uint64_t>& groups)
{
    return qt(formatRuns(groups)).replace("–", "-");
}

std::vector<std::uint64_t> parseGroupList(const QString& text, std::size_t most)
{
    const QRegularExpression pattern(R"(^([0-9]{1,18})(?:\s*[-–]\s*([0-9]{1,18}))?$)");
    std::set<std::uint64_t> groups;
    for (const QString& part : text.split(',')) {
        if (part.trimmed().isEmpty())
            continue;
        const QRegularExpressionMatch match = pattern.match(part.trimmed());
        const std::uint64_t first = match.captured(1).toULongLong();
        const std::uint64_t last = match.captured(match.lastCapturedIndex()).toULongLong();
        if (!match.hasMatch() || last < first)
            throw Error(ErrorKind::Input,
                        QObject::tr("'%1' is not a work-group's number or a rising range of them. "
                                    "Write something like 0-3, 40, or nothing for the first ones.")
                            .arg(part.trimmed())
                            .toStdString());
        for (std::uint64_t group = first; group <= last && groups.size() <= most; ++group)
            groups.insert(group);
    }
    if (groups.size() > most)
        throw Error(ErrorKind::Input, QObject::tr("A trace holds at most %1. Name fewer.")
                                          .arg(counted(most, "work-group"))
                                          .toStdString());
    return {groups.begin(), groups.end()};
}

} // namespace kernelpad::ui
