#include <kernelpad/ui/work_items/races.h>

#include <algorithm>
#include <numeric>

namespace kernelpad::ui {
namespace {

/// An access to one piece of an array. No access covers only part of a piece.
struct Claim {
    std::uint64_t copy; ///< the work-group, for a local array
    std::uint64_t piece;
    std::uint64_t group;
    std::uint32_t access;

    auto operator<=>(const Claim&) const = default;
};

std::vector<Claim> claimsOn(const Trace& trace, std::size_t array)
{
    const std::span<const Access> all = trace.accesses();
    const TracedArray& target = trace.arrays[array];
    const auto counts = [&](const Access& access) {
        return access.array == array && !access.outside();
    };
    std::size_t pieceBytes = target.type.size;
    bool changes = false;
    for (const Access& access : all) {
        if (counts(access)) {
            pieceBytes = std::gcd(pieceBytes, std::gcd(access.within, access.bytes));
            changes = changes || access.kind != AccessKind::Read;
        }
    }
    std::vector<Claim> claims;
    for (std::uint32_t i = 0; changes && i < all.size(); ++i) {
        if (!counts(all[i]))
            continue;
        const std::uint64_t group = trace.range.groupOf(all[i].item);
        const std::uint64_t first =
            (static_cast<std::uint64_t>(all[i].element) * target.type.size + all[i].within) /
            pieceBytes;
        for (std::uint64_t piece = first; piece < first + all[i].bytes / pieceBytes; ++piece)
            claims.push_back({target.space == AddressSpace::Local ? group : 0, piece, group, i});
    }
    std::ranges::sort(claims);
    return claims;
}

bool race(const Trace& trace, const Claim& first, const Claim& second)
{
    const Access& a = trace.accesses()[first.access];
    const Access& b = trace.accesses()[second.access];
    if (a.item == b.item || (first.group == second.group && a.phase != b.phase))
        return false;
    if (a.kind != b.kind)
        return true;
    const auto valueOf = [&](const Access& access) {
        return trace.values.bytes().subspan(access.value, access.bytes);
    };
    const bool known = a.doubt == Access::Doubt::None && b.doubt == Access::Doubt::None;
    return a.kind == AccessKind::Write && !(known && std::ranges::equal(valueOf(a), valueOf(b)));
}

/// Calls `visit` with each longest run of claims that have the same key.
template <typename Key, typename Visit>
void forEachRun(std::span<const Claim> claims, const Key& key, const Visit& visit)
{
    while (!claims.empty()) {
        const auto end = std::ranges::find_if(
            claims, [&](const Claim& claim) { return key(claim) != key(claims.front()); });
        const auto length = static_cast<std::size_t>(end - claims.begin());
        if (length > 1)
            visit(claims.first(length));
        claims = claims.subspan(length);
    }
}

} // namespace

std::vector<std::uint32_t> findRaces(const Trace& trace)
{
    const std::span<const Access> all = trace.accesses();
    std::vector<bool> races(all.size());
    // The claims are in the order of their work-items, so if any claim of a kind is another
    // work-item's, the first or the last is. That spares comparing all pairs.
    const auto compare = [&](std::span<const Claim> claims) {
        for (const AccessKind kind : {AccessKind::Read, AccessKind::Write, AccessKind::Atomic}) {
            const auto isOfKind = [&](const Claim& claim) {
                return all[claim.access].kind == kind;
            };
            const auto first = std::ranges::find_if(claims, isOfKind);
            if (first == claims.end())
                continue;
            for (const Claim& other :
                 {*first, *std::find_if(claims.rbegin(), claims.rend(), isOfKind)})
                for (const Claim& claim : claims)
                    if (race(trace, claim, other))
                        races[claim.access] = races[other.access] = true;
        }
    };
    const auto piece = [](const Claim& claim) { return std::pair(claim.copy, claim.piece); };
    const auto phase = [&](const Claim& claim) {
        return std::pair(claim.group, all[claim.access].phase);
    };
    for (std::size_t array = 0; array < trace.arrays.size(); ++array)
        forEachRun(claimsOn(trace, array), piece, [&](std::span<const Claim> claims) {
            compare(claims);
            forEachRun(claims, phase, compare);
        });
    std::vector<std::uint32_t> found;
    for (std::uint32_t i = 0; i < all.size(); ++i)
        if (races[i])
            found.push_back(i);
    return found;
}

} // namespace kernelpad::ui
