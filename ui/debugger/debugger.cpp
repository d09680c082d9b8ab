#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/widgets.h>

namespace kernelpad::ui {

Debugger::Debugger(Session& session, QObject* parent) : QObject(parent), session_(session) {}

void Debugger::open(const LaunchChoice& choice, const RecordingRequest& wanted,
                    std::optional<DebugMove> then)
{
    trail_.clear();
    load(choice, wanted, then ? [this, then] { move(*then); } : Then());
}

void Debugger::close()
{
    if (task_)
        session_.stop();
    replay_.reset();
    request_ = {};
    trail_.clear();
    message_.clear();
    emit changed();
}

const std::vector<Peer>& Debugger::peers() const
{
    if (peers_.empty())
        peers_ = replay_->peersAt(cursor_);
    return peers_;
}

bool Debugger::hasStep() const
{
    const Basis now = session_.basis();
    return findStepAs<KernelStep>(now.notebook, launch().step) != nullptr;
}

bool Debugger::isOutdated() const
{
    return !hasStep() || session_.outdatedSince(basis_).steps.contains(launch().step);
}

Shape Debugger::idOf(std::uint32_t item) const
{
    return replay_->recording().range.globalId(replay_->numberOf(item));
}

/// Makes a new recording. Without a `choice`, it records the current launch from its saved state.
void Debugger::load(const std::optional<LaunchChoice>& choice, const RecordingRequest& wanted,
                    Then then)
{
    task_ = session_.beginTask(tr("Recording"),
                               [this] { stopProbe(session_.worker(), session_.simulator()); });
    message_.clear();
    emit changed();
    SimulationRequest request = choice ? session_.simulationRequest() : request_;
    if (choice)
        request.probe = ProbeRequest();
    request.probe->recording = wanted;
    const auto onEnd = [this, basis = choice ? session_.basis() : basis_, then = std::move(then)](
                           const ProbeOutcome& outcome) { take(outcome, basis, then); };
    if (choice)
        startProbe(session_.worker(), session_.simulator(), request, *choice,
                   {task_.reporter(), onEnd});
    else
        session_.simulator().start(
            request, {task_.reporter(), [request, onEnd](const SimulationReport& report) {
                          onEnd({request, report});
                      }});
}

void Debugger::take(const ProbeOutcome& outcome, const Basis& basis, const Then& then)
{
    task_.end();
    const SimulationReport& report = outcome.report;
    const RecordedItem* item =
        report.errors.empty() ? &report.recording->items.at(report.recording->item) : nullptr;
    if (!item || item->stops == item->earlier) {
        message_ = item ? tr("The work-item doesn't get that far.")
                   : report.errors.front().kind == ErrorKind::Cancelled
                       ? ""
                       : qt(report.errors.front().message);
        return emit changed();
    }
    request_ = outcome.request;
    basis_ = basis;
    replay_ = std::make_unique<Replay>(*report.recording);
    const std::span stops = replay_->stopsOf(report.recording->item);
    const auto stop = std::ranges::lower_bound(stops.begin() + item->earlier, stops.end() - 1,
                                               report.recording->stop, {}, &RecordedStop::id);
    cursor_ = {report.recording->item, static_cast<std::uint32_t>(stop - stops.begin())};
    peers_.clear();
    if (report.trace)
        emit traced(report, basis);
    show(cursor_, toList(report.recording->limits).join(' '));
    if (then)
        then();
}

void Debugger::show(Cursor at, const QString& message)
{
    cursor_ = at;
    peers_.clear();
    message_ = message;
    emit changed();
}

void Debugger::goTo(std::uint32_t item, StopId stop, const Then& then)
{
    const std::optional<Cursor> at = replay_->find(item, stop);
    if (!at)
        return load({}, {.item = idOf(item), .stop = stop, .looksBack = stop != StopId()}, then);
    show(*at);
    if (then)
        then();
}

void Debugger::seek(const Seek& wanted, bool includesCursor, const QString& ifNone)
{
    try {
        if (const std::optional<Cursor> found = findStop(*replay_, cursor_, wanted, includesCursor))
            return show(*found);
    } catch (const Error& error) {
        return show(cursor_, error.what());
    }
    const RecordedItem& item = replay_->recording().items[cursor_.item];
    if (const std::optional<StopId> beyond = wanted.forward ? item.next : item.previous)
        return load({}, {.item = idOf(cursor_.item), .stop = beyond, .looksBack = !wanted.forward},
                    [this, wanted, ifNone] { seek(wanted, true, ifNone); });
    const QString edge =
        wanted.forward ? tr("This is the work-item's end.") : tr("This is the work-item's start.");
    show({cursor_.item, wanted.forward ? static_cast<std::uint32_t>(item.stops - 1) : item.earlier},
         (ifNone + ' ' + edge).trimmed());
}

/// The earliest matching stop in the group, by barrier phase. Within a phase, the `preferred`
/// work-item comes first.
std::optional<Cursor> Debugger::firstInGroup(const Seek& wanted, std::uint32_t preferred) const
{
    std::optional<Cursor> first;
    const auto rank = [&](Cursor at) {
        return std::pair(replay_->stopAt(at).id.phase, at.item != preferred);
    };
    for (std::uint32_t item = 0; item < replay_->recording().items.size(); ++item)
        if (const auto found =
                findStop(*replay_, {item, replay_->recording().items[item].earlier}, wanted, true);
            found && (!first || rank(*found) < rank(*first)))
            first = found;
    return first;
}

/// Goes to the group's first NaN. If there is none, it returns to `stop` of `item`.
void Debugger::seekNanInGroup(std::uint32_t item, StopId stop)
{
    if (const std::optional<Cursor> first = firstInGroup(seekNan(), item))
        return show(*first);
    const std::vector<RecordedItem>& items = replay_->recording().items;
    const auto cutFirst = std::ranges::min_element(
        items, {}, [](const RecordedItem& one) { return std::pair(!one.next, one.next); });
    if (cutFirst->next)
        return load({},
                    {.item = idOf(static_cast<std::uint32_t>(cutFirst - items.begin())),
                     .stop = cutFirst->next},
                    [this, item, stop] { seekNanInGroup(item, stop); });
    goTo(item, stop, [this] {
        show(cursor_,
             tr("This work-group meets no NaN. Check names the first of the whole launch."));
    });
}

void Debugger::move(DebugMove move)
{
    using enum DebugMove;
    if (isBusy())
        return;
    const std::uint32_t depth = replay_->placeAt(cursor_).depth;
    if (isOutdated()) {
        return open(hasStep() ? LaunchChoice{launch().step, launch().pass} : LaunchChoice(),
                    {.item = idOf(cursor_.item),
                     .line = editedLine().value_or(replay_->stepAt(cursor_).place),
                     .withTrace = true});
    }
    switch (move) {
    case Into:
    case Back:
        return seek({move == Into}, false);
    case Over:
    case BackOver:
        return seek(seekDepth(move == Over, depth), false);
    case Out:
        return depth > 0 ? seek(seekDepth(true, depth - 1), false) : this->move(End);
    case Continue:
    case ContinueBack:
        return runToBreakpoint(move == Continue);
    case Barrier:
        return seek(seekBarrier(), false, tr("There is no further barrier."));
    case Nan:
        return goTo(cursor_.item, {}, [this, stop = replay_->stopAt(cursor_).id] {
            seekNanInGroup(cursor_.item, stop);
        });
    case Start:
        return goTo(cursor_.item, {});
    case End:
        if (replay_->recording().items[cursor_.item].next)
            return load({}, {.item = idOf(cursor_.item), .toEnd = true});
        return goTo(cursor_.item, replay_->stopsOf(cursor_.item).back().id);
    case Return:
        return returnToBookmark();
    }
}

void Debugger::runToBreakpoint(bool forward)
{
    try {
        const Seek wanted = seekBreakpoint(forward, breakpoints());
        // A condition such as `i == 5` may hold only in another work-item of the group.
        const RecordedItem& own = replay_->recording().items[cursor_.item];
        if (!own.next && !own.previous &&
            !findStop(*replay_, {cursor_.item, 0}, {true, wanted.isThere}, true))
            if (const auto other = firstInGroup({true, wanted.isThere}, cursor_.item))
                return show(*other, tr("Another work-item of the group hits the breakpoint."));
        seek(wanted, false, tr("No breakpoint was hit."));
    } catch (const Error& error) {
        show(cursor_, error.what());
    }
}

void Debugger::returnToBookmark()
{
    if (trail_.empty())
        return;
    const Bookmark mark = trail_.back();
    const auto forget = [this] {
        trail_.pop_back();
        emit changed();
    };
    const LaunchRange& range = replay_->recording().range;
    if (mark.launch == launch() &&
        range.groupOf(range.numberOf(mark.item)) == replay_->recording().group)
        return goTo(static_cast<std::uint32_t>(range.rankOf(range.numberOf(mark.item))), mark.stop,
                    forget);
    load(LaunchChoice{mark.launch.step, mark.launch.pass},
         {.item = mark.item, .stop = mark.stop, .looksBack = true, .withTrace = true}, forget);
}

void Debugger::chooseItem(std::uint64_t item, bool withTrace)
{
    const LaunchRange& range = replay_->recording().range;
    if (range.groupOf(item) != replay_->recording().group)
        return load({}, {.item = range.globalId(item),
                         .stop = replay_->stopAt(cursor_).id,
                         .looksBack = true,
                         .withTrace = withTrace});
    const auto rank = static_cast<std::uint32_t>(range.rankOf(item));
    const Peer peer = peers().at(rank);
    const QString note =
        peer.state == Peer::State::Idle
            ? tr("This work-item sits out line %1.").arg(replay_->stepAt(cursor_).place.line)
            : QString();
    goTo(rank, peer.at ? replay_->stopAt(*peer.at).id : StopId(), [this, note] {
        if (!note.isEmpty())
            show(cursor_, note);
    });
}

Debugger::Bookmark Debugger::bookmarkHere() const
{
    return {launch(), idOf(cursor_.item), replay_->stopAt(cursor_).id};
}

void Debugger::followWrite(Cursor write)
{
    trail_.push_back(bookmarkHere());
    goTo(write.item, replay_->stopAt(write).id);
}

void Debugger::follow(const ValueUse& use)
{
    if (use.origin == ValueUse::Origin::Stop)
        return followWrite(use.from);
    const TracedArray& array = replay_->code().variables[use.variable].array;
    if (use.origin != ValueUse::Origin::Outside || array.notebookArray.empty())
        return;
    load(LaunchChoice{.before = launch()},
         {.element = ElementId{array.notebookArray, {array.start + use.value.offset}, true},
          .withTrace = true},
         [this, here = bookmarkHere()] {
             trail_.push_back(here);
             emit changed();
         });
}

} // namespace kernelpad::ui
