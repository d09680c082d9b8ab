#pragma once

#include <kernelpad/protocol/client.h>

namespace kernelpad {

/// How long a driver may take to load, or to run a test kernel.
std::chrono::milliseconds driverPatience();

/// Lists the devices through a client. The loader loads every driver, so one bad driver takes the
/// worker down; each driver is then tried alone, and the client is left with those that work.
/// The portable package's own driver is loaded only if no other has a device that works.
class DeviceSearch {
public:
    using Done = std::function<void(const DeviceList&)>;

    /// A driver has hung if it takes longer than 10 seconds to answer, or than
    /// KERNELPAD_DRIVER_TIMEOUT; for a test of all devices, three times that.
    explicit DeviceSearch(Client& client) : client_(client) {}

    void start(DevicesRequest request, Done done);

private:
    struct Probe {
        std::string library;
        std::unique_ptr<Client> client;
    };

    void list(std::function<void(const Ending&)> onFailure);
    void finish(const std::vector<PlatformInfo>& platforms);
    void probeEach(const Ending& failure);
    void listSurvivors();
    std::string describeFailure(const Ending& ending) const;

    Client& client_;
    std::chrono::milliseconds patience_{};
    DevicesRequest request_;
    Done done_;
    bool hasSpareDriver_ = false; ///< that hasn't been tried yet
    std::vector<Probe> probes_;
    std::vector<DriverProblem> problems_;
};

} // namespace kernelpad
