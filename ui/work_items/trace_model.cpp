#include <kernelpad/model/basics/text.h>
#include <kernelpad/ui/work_items/trace_model.h>

#include <algorithm>

namespace kernelpad::ui {
namespace {

using Kind = TraceSelection::Kind;

auto siteOf(const Access& access)
{
    return std::tuple(access.line, access.array, access.kind);
}

std::string lineOf(std::string_view text, int line)
{
    for (; line > 1; --line) {
        const std::size_t end = text.find('\n');
        text = end == std::string_view::npos ? "" : text.substr(end + 1);
    }
    return line < 1 ? "" : std::string(trim(text.substr(0, text.find('\n'))).substr(0, 200));
}

TouchedCells merged(TouchedCells cells)
{
    if (!std::ranges::is_sorted(cells, {}, &TouchedCell::index))
        std::ranges::stable_sort(cells, {}, &TouchedCell::index);
    TouchedCells result;
    for (const TouchedCell& cell : cells) {
        if (result.empty() || result.back().index != cell.index)
            result.push_back(cell);
        else
            result.back() = {cell.index, result.back().touches | cell.touches, cell.last};
    }
    return result;
}

/// In the order in which they first appear.
std::vector<std::vector<Access>> byRequest(std::span<const Access> accesses)
{
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> places;
    std::vector<std::vector<Access>> requests;
    for (const Access& access : accesses) {
        const auto [at, isNew] =
            places.try_emplace({access.phase, access.request}, requests.size());
        if (isNew)
            requests.emplace_back();
        requests[at->second].push_back(access);
    }
    return requests;
}

/// The first that is as wasteful as the site is on the whole, or else the first.
std::size_t typicalOf(const std::vector<std::vector<Access>>& requests, const Trace& trace,
                      const LineCounts& line)
{
    const auto found = std::ranges::find_if(requests, [&](const std::vector<Access>& request) {
        return trace.countRequest(request).waste() >= line.counts.waste() * 0.99;
    });
    return found == requests.end() ? 0 : static_cast<std::size_t>(found - requests.begin());
}

} // namespace

TraceModel::TraceModel(Trace trace, const std::map<std::string, std::string>& sources)
    : index_(std::move(trace))
{
    findSites(sources);
    findFaults();
}

void TraceModel::findSites(const std::map<std::string, std::string>& sources)
{
    // Of each site, what the first work-group to get there did.
    std::map<decltype(siteOf({})), std::vector<Access>> firsts;
    for (const TracedGroup& group : trace().groups) {
        decltype(firsts) found;
        for (const Access& access : index_.ofGroup(group.group))
            if (!firsts.contains(siteOf(access)))
                found[siteOf(access)].push_back(access);
        firsts.merge(found);
    }
    for (const LineCounts& line : trace().counts.lines) {
        const auto first = std::ranges::find_if(firsts, [&](const auto& entry) {
            const Access& access = entry.second.front();
            return trace().lines[access.line] == line.place && access.kind == line.kind &&
                   trace().arrays[access.array].name == line.array;
        });
        if (first == firsts.end())
            continue;
        const auto requests = byRequest(first->second);
        const auto source = sources.find(line.place.file);
        sites_.push_back({line,
                          source == sources.end() ? "" : lineOf(source->second, line.place.line),
                          requests[typicalOf(requests, trace(), line)]});
    }
    std::ranges::stable_sort(sites_, {}, [](const AccessSite& site) {
        return std::tie(site.line.place, site.line.kind);
    });
}

void TraceModel::findFaults()
{
    using Element = std::pair<std::uint64_t, std::int64_t>;
    std::map<std::pair<std::size_t, unsigned>, std::pair<Access, std::vector<Element>>> found;
    for (const Access& access : trace().accesses()) {
        if (const unsigned fault = touchesOf(access) & touch::fault) {
            for (AccessSite& site : sites_)
                if (siteOf(site.sample.front()) == siteOf(access))
                    site.faults |= fault;
            const bool local = trace().arrays[access.array].isLocal();
            found.try_emplace({access.array, fault}, access, std::vector<Element>())
                .first->second.second.emplace_back(local ? range().groupOf(access.item) : 0,
                                                   access.element);
        }
    }
    for (auto& [key, fault] : found) {
        auto& [first, elements] = fault;
        std::ranges::sort(elements);
        faults_.push_back(
            {key.second, elements.size() - std::ranges::unique(elements).size(), first});
    }
}

const TracedGroup* TraceModel::recordedGroupOf(std::uint64_t item) const
{
    const auto found =
        std::ranges::equal_range(trace().groups, range().groupOf(item), {}, &TracedGroup::group);
    return found.empty() ? nullptr : &found.front();
}

TraceSelection TraceModel::selectionOf(const Access& element)
{
    return {.kind = Kind::Element,
            .item = element.item,
            .array = element.array,
            .element = element.element};
}

TraceSelection TraceModel::firstSelection() const
{
    if (!faults_.empty())
        return selectionOf(faults_.front().first);
    if (!trace().accesses().empty())
        return {.item = trace().accesses().front().item};
    return {.item = trace().groups.empty() ? 0 : range().itemOf(trace().groups.front().group, 0)};
}

TraceSelection TraceModel::withSite(TraceSelection selection, std::size_t site) const
{
    selection.kind = Kind::Request;
    selection.site = site;
    if (requestsOf(selection).empty())
        selection.phase.reset();
    if (requestsOf(selection).empty())
        selection.item = sites_[site].sample.front().item;
    selection.turn = typicalOf(requestsOf(selection), trace(), sites_[site].line);
    return selection;
}

std::vector<std::vector<Access>> TraceModel::requestsOf(const TraceSelection& selection) const
{
    TraceSelection warp = selection;
    warp.kind = Kind::Warp;
    std::vector<Access> accesses = accessesOf(warp);
    const auto site = siteOf(sites_.at(selection.site).sample.front());
    std::erase_if(accesses, [&](const Access& access) { return siteOf(access) != site; });
    return byRequest(accesses);
}

std::vector<Access> TraceModel::accessesOf(const TraceSelection& selection) const
{
    const std::uint64_t group = range().groupOf(selection.item);
    std::vector<Access> found;
    if (selection.kind == Kind::Request) {
        const auto requests = requestsOf(selection);
        return requests.empty() ? found : requests[std::min(selection.turn, requests.size() - 1)];
    }
    if (selection.kind == Kind::Element) {
        const bool local = trace().arrays[selection.array].isLocal();
        found = index_.ofElement(selection.array, selection.element,
                                 local ? std::optional(group) : std::nullopt);
    } else {
        const std::vector<std::uint64_t> items = selectedItems(selection);
        std::ranges::copy_if(index_.ofGroup(group), std::back_inserter(found),
                             [&](const Access& access) {
                                 return access.item >= items.front() && access.item <= items.back();
                             });
    }
    if (selection.phase)
        std::erase_if(found, [&](const Access& access) { return access.phase != selection.phase; });
    return found;
}

std::vector<std::uint64_t> TraceModel::selectedItems(const TraceSelection& selection) const
{
    if (selection.kind == Kind::Element)
        return {};
    const std::size_t size = range().groupSize(range().groupOf(selection.item));
    const std::size_t count = selection.kind == Kind::Item    ? 1
                              : selection.kind == Kind::Group ? size
                                                              : hardware::warpSize;
    const std::size_t first = range().rankOf(selection.item) / count * count;
    std::vector<std::uint64_t> items;
    for (std::size_t rank = first; rank < std::min(first + count, size); ++rank)
        items.push_back(range().itemOf(range().groupOf(selection.item), rank));
    return items;
}

unsigned TraceModel::touchesOf(const Access& access) const
{
    return touch::of(access.kind) | (access.outside() ? touch::outside : 0) |
           (access.races ? touch::race : 0);
}

TouchedCells TraceModel::elementsIn(std::span<const Access> accesses, std::size_t array) const
{
    const auto size = static_cast<std::int64_t>(trace().arrays[array].size());
    TouchedCells cells;
    for (const Access& access : accesses) {
        if (access.array != array)
            continue;
        const unsigned touches = touchesOf(access);
        const auto end = access.element + static_cast<std::int64_t>(trace().extent(access));
        // A vector may lie half inside.
        for (std::int64_t index = access.element; index < end; ++index)
            cells.push_back({index,
                             index >= 0 && index < size && end - access.element > 1
                                 ? touches & ~touch::outside
                                 : touches,
                             &access});
    }
    return merged(std::move(cells));
}

TouchedCells TraceModel::itemsIn(std::span<const Access> accesses,
                                 const TraceSelection& selection) const
{
    TouchedCells cells;
    for (const std::uint64_t item : selectedItems(selection))
        cells.push_back({static_cast<std::int64_t>(item), touch::chosen});
    for (const Access& access : accesses) {
        const auto index = static_cast<std::int64_t>(access.item);
        if (cells.empty() || cells.back().index != index)
            cells.push_back({index, 0, &access});
        cells.back().touches |= touchesOf(access);
    }
    return merged(std::move(cells));
}

TouchedCells TraceModel::knownElements(std::size_t array, std::uint64_t item) const
{
    const bool local = trace().arrays[array].isLocal();
    return elementsIn(local ? index_.ofGroup(range().groupOf(item)) : trace().accesses(), array);
}

TouchedCells TraceModel::knownItems() const
{
    TouchedCells cells = itemsIn(trace().accesses(), {.kind = Kind::Element});
    std::vector<std::uint64_t> items;
    for (const TracedGroup& group : trace().groups) {
        range().listItems(group.group, items);
        for (const std::uint64_t item : items)
            cells.push_back({static_cast<std::int64_t>(item)});
    }
    return merged(std::move(cells));
}

} // namespace kernelpad::ui
