#include <kernelpad/runner/reel.h>

namespace kernelpad {
namespace {

constexpr std::size_t mostFrames = 128;
constexpr std::size_t mostVersions = 8192;

std::size_t bytesOfFrame(const RunReport& frame)
{
    std::map<const std::byte*, std::size_t> sizes;
    for (const auto& [name, held] : frame.loop->arrays)
        sizes[held.values.bytes().data()] = held.values.bytes().size();
    for (const ArrayResult& array : frame.arrays)
        sizes[array.after->array.bytes().data()] = array.after->array.bytes().size();
    std::size_t all = 0;
    for (const auto& entry : sizes)
        all += entry.second;
    return all;
}

} // namespace

Reel::Frame Reel::frameAt(std::size_t pass) const
{
    return valueAt(frames_, pass).value_or(nullptr);
}

std::pair<FrameRequest, Reel::Version> Reel::requestFor(std::size_t pass,
                                                        const Version& current) const
{
    FrameRequest request{pass};
    if (const auto later = frames_.upper_bound(pass); later != frames_.begin())
        request.from = std::prev(later)->second->loop;
    const auto used = request.from ? versions_.upper_bound(request.from->pass) : versions_.begin();
    if (used == versions_.end())
        return {request, current};
    request.pass = std::min(pass, used->first);
    return {request, used->second};
}

void Reel::add(const Version& version, Frame frame)
{
    const std::size_t pass = frame->loop->pass;
    if (versions_.empty() || pass > length()) {
        if (!versions_.empty() && versions_.rbegin()->second == version)
            versions_.erase(length());
        versions_[pass] = version;
    }
    frames_[pass] = std::move(frame);
    thinOut(pass);
}

void Reel::cutAfter(std::size_t pass)
{
    frames_.erase(frames_.upper_bound(pass), frames_.end());
    if (const auto used = versions_.lower_bound(pass); used != versions_.end()) {
        const Version version = used->second;
        versions_.erase(used, versions_.end());
        versions_[pass] = version;
    }
}

std::size_t Reel::keptBytes() const
{
    std::size_t all = 0;
    for (const auto& entry : frames_)
        all += bytesOfFrame(*entry.second);
    return all;
}

/// The frames stay evenly spread: the one to go is that whose neighbours are closest.
void Reel::thinOut(std::size_t latest)
{
    if (versions_.size() > mostVersions) {
        const auto middle = std::next(versions_.begin(), mostVersions / 2);
        start_ = std::min(frames_.lower_bound(middle->first)->first, latest);
        frames_.erase(frames_.begin(), frames_.find(start_));
        versions_.erase(versions_.begin(), versions_.lower_bound(start_));
    }
    const std::size_t room = mostBytes_ / std::max<std::size_t>(bytesOfFrame(*frames_[latest]), 1);
    while (frames_.size() > std::clamp<std::size_t>(room, 3, mostFrames)) {
        auto spare = frames_.end();
        std::size_t narrowest = SIZE_MAX;
        for (auto frame = std::next(frames_.begin()); std::next(frame) != frames_.end(); ++frame)
            if (const std::size_t gap = std::next(frame)->first - std::prev(frame)->first;
                gap < narrowest && frame->first != latest) {
                spare = frame;
                narrowest = gap;
            }
        frames_.erase(spare);
    }
}

} // namespace kernelpad
