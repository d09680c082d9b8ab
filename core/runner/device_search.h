#pragma once

#include <kernelpad/protocol/client.h>

namespace kernelpad {

/// Lists the devices through a client. The loader loads every driver, so one bad driver takes the
/// worker down; each driver is then tried alone, and the client is left with those that work.
class DeviceSearch {
public:
    using Done = std::function<void(const DeviceList&)>;

    /// A driver has hung if it takes longer than 10 seconds to answer, or than
    /// KERNELPAD_DRIVER_TIMEOUT; with the test, three times that.
    explicit DeviceSearch(Client& client);

    /// `test` tries a kernel on each device as well.
    void start(bool test, Done done);

private:
    struct Probe {
        std::string library;
        std::unique_ptr<Client> client;
    };

    void list(std::function<void(const Ending&)> onFailure);
    void probeEach(const Ending& failure);
    void listSurvivors();
    std::string describeFailure(const Ending& ending) const;

    Client& client_;
    std::chrono::milliseconds patience_{};
    bool test_ = false;
    Done done_;
    std::vector<Probe> probes_;
    std::vector<DriverProblem> problems_;
};

} // namespace kernelpad
