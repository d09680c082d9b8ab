#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/protocol/drivers.h>
#include <kernelpad/runner/device_search.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

const DeviceList* listIn(const Ending& ending)
{
    return ending.kind == Ending::Kind::Answered ? std::get_if<DeviceList>(&ending.answer)
                                                 : nullptr;
}

} // namespace

std::chrono::milliseconds driverPatience()
{
    const int seconds = qEnvironmentVariableIntValue("KERNELPAD_DRIVER_TIMEOUT");
    return std::chrono::seconds(std::min(seconds > 0 ? seconds : 10, 3600));
}

void DeviceSearch::start(DevicesRequest request, Done done)
{
    patience_ = driverPatience() * (request.test == DevicesRequest::Test::All ? 3 : 1);
    request_ = std::move(request);
    done_ = std::move(done);
    probes_.clear();
    problems_.clear();
    // The loader reads its list once, so only a fresh worker sees a driver that is new.
    client_.stop();
    // The portable package's spare loader doesn't read all the variables that name drivers.
    hasSpareDriver_ = !carriedDriver().empty();
    client_.setDrivers(hasSpareDriver_ ? DriverChoice(installedDrivers()) : std::nullopt);
    list([this](const Ending& failure) { probeEach(failure); });
}

void DeviceSearch::list(std::function<void(const Ending&)> onFailure)
{
    const auto onEnd = [this, onFailure = std::move(onFailure)](const Ending& ending) {
        if (const DeviceList* found = listIn(ending)) {
            for (const DriverProblem& problem : found->problems)
                if (std::ranges::count(problems_, problem) == 0)
                    problems_.push_back(problem);
            finish(found->platforms);
        } else if (ending.kind != Ending::Kind::Stopped) {
            onFailure(ending);
        }
    };
    client_.send(request_, {.onEnd = onEnd}, patience_);
}

void DeviceSearch::finish(const std::vector<PlatformInfo>& platforms)
{
    if (!std::exchange(hasSpareDriver_, false) ||
        std::ranges::any_of(allDevices(platforms), &DeviceInfo::usable))
        return done_({platforms, problems_});
    std::vector<std::string> drivers;
    if (!platforms.empty())
        drivers = client_.drivers().value_or(drivers);
    drivers.push_back(carriedDriver());
    client_.setDrivers(drivers);
    list([this, platforms](const Ending& failure) {
        problems_.push_back({carriedDriver(), describeFailure(failure)});
        done_({platforms, problems_});
    });
}

void DeviceSearch::probeEach(const Ending& failure)
{
    const std::vector<std::string> libraries = installedDrivers();
    if (libraries.size() <= 1 || failure.kind == Ending::Kind::Answered) {
        const bool known = libraries.size() == 1 && failure.kind != Ending::Kind::Answered;
        client_.setDrivers(std::vector<std::string>());
        problems_.push_back({known ? libraries.front() : "OpenCL", describeFailure(failure)});
        return finish({});
    }
    for (const std::string& library : libraries) {
        auto client = std::make_unique<Client>(client_.scratch(), std::vector{library});
        const auto onEnd = [this, library](const Ending& ending) {
            if (!listIn(ending))
                problems_.push_back({library, describeFailure(ending)});
            if (std::ranges::none_of(probes_, [](const Probe& p) { return p.client->isBusy(); }))
                listSurvivors();
        };
        client->send(DevicesRequest{DevicesRequest::Test::All}, {.onEnd = onEnd}, patience_);
        probes_.push_back({library, std::move(client)});
    }
}

void DeviceSearch::listSurvivors()
{
    std::ranges::sort(problems_, {}, &DriverProblem::library);
    std::vector<std::string> survivors;
    for (const Probe& probe : probes_) {
        probe.client->stop();
        if (std::ranges::count(problems_, probe.library, &DriverProblem::library) == 0)
            survivors.push_back(probe.library);
    }
    client_.setDrivers(survivors);
    list([this, survivors](const Ending& failure) {
        if (survivors.size() <= 1) {
            problems_.push_back(
                {survivors.empty() ? "OpenCL" : survivors.front(), describeFailure(failure)});
            return finish({});
        }
        // Each works alone, but they clash: go on without one, and see whether the rest agree.
        problems_.push_back(
            {survivors.back(),
             "It works alone, but not beside the other drivers. " + describeFailure(failure)});
        listSurvivors();
    });
}

std::string DeviceSearch::describeFailure(const Ending& ending) const
{
    if (ending.kind == Ending::Kind::Answered)
        return std::get<Failure>(ending.answer).message;
    const std::string what =
        ending.kind == Ending::Kind::TimedOut
            ? "gave no answer in " +
                  formatDuration(std::chrono::duration<double>(patience_).count())
            : "crashed with " + ending.cause;
    const std::string_view said = trim(ending.driverMessages);
    const std::string_view lastLine = said.substr(said.rfind('\n') + 1).substr(0, 300);
    return fmt::format(
        "This driver {} while it was loading or being tested, so it is left out. Update or remove "
        "it, and see that the disk has room for its temporary files.{}",
        what, said.empty() ? "" : fmt::format(" It said: {}", lastLine));
}

} // namespace kernelpad
