#include "guards.h"

#include "compute/fixtures.h"

#include <kernelpad/compute/kernel.h>
#include <kernelpad/trace/monitor/launch_monitor.h>

#include <QTemporaryDir>

#include <cstring>
#include <fstream>

namespace kernelpad::test {
namespace {

constexpr std::array pattern{std::byte{0xfd}};

bool holdsPattern(const Queue& queue, const Buffer& buffer, std::size_t offset, std::size_t size)
{
    std::string bytes(size, '\0');
    queue.read(buffer, std::as_writable_bytes(std::span(bytes)), offset);
    return bytes == std::string(size, static_cast<char>(pattern[0]));
}

} // namespace

GuardedArray::GuardedArray(const Queue& queue, const ElementType& type, const Shape& shape,
                           const Shape& paddedShape)
    : queue_(queue), guardBytes_(roundUp(4096, queue.context().baseAlignment())),
      whole_(queue.context(), byteCount(paddedShape, type.size()) + 2 * guardBytes_),
      array_(whole_.subBuffer(guardBytes_, whole_.size() - 2 * guardBytes_), type, shape,
             paddedShape)
{
    queue.fill(whole_, pattern);
}

GuardedArray::GuardedArray(Operation& operation, std::string_view slot)
    : GuardedArray(operation.queue(), operation.slot(slot).type(), operation.slot(slot).shape(),
                   operation.slot(slot).paddedShape())
{
    operation.bind(slot, array_);
}

bool GuardedArray::guardsAreIntact() const
{
    return holdsPattern(queue_, whole_, 0, guardBytes_) &&
           holdsPattern(queue_, whole_, whole_.size() - guardBytes_, guardBytes_);
}

bool GuardedArray::paddingIsIntact() const
{
    const HostArray all(array_.type(), array_.shape(), array_.paddedShape());
    const HostArray blank(array_.type(), array_.shape());
    if (all.size() == 0)
        return holdsPattern(queue_, whole_, 0, whole_.size());
    std::memset(blank.bytes().data(), static_cast<int>(pattern[0]), blank.bytes().size());
    const std::span<std::byte> bytes = all.withPadding().bytes();
    queue_.read(array_.buffer(), bytes);
    all.set(blank);
    return bytes[0] == pattern[0] &&
           std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

void runOnSimulator(const QString& suite, const std::function<void(const Queue&)>& work)
{
    const QTemporaryDir folder;
    std::ofstream(folder.filePath("simulator.icd").toStdString())
        << QCoreApplication::applicationDirPath().toStdString() << "/libkernelpad-simulator.so\n";
    if (!inOwnProcess(
            suite, {{"OCL_ICD_VENDORS", folder.path() + '/'}, {"KERNELPAD_DEVICE", simulatorId}}))
        return;

    const Context context;
    const Queue queue(context);
    SimulatorControl& simulator =
        *reinterpret_cast<SimulatorControl* (*)()>(clGetExtensionFunctionAddressForPlatform(
            context.device().platformHandle(), SimulatorControl::functionName))();
    const AssembledSource noSource = assemble({});
    std::optional<LaunchMonitor> monitor;
    std::string said;
    const auto endLaunch = [&] {
        std::vector<Finding> findings;
        std::vector<Finding> notes;
        said += monitor ? monitor->finish(findings, notes).failure : "";
        monitor.reset();
        for (const Finding& finding : findings)
            said += finding.kernel + ": " + finding.message + '\n';
        return said;
    };
    simulator.listen([&](const std::string& kernel, const LaunchRange& range) {
        endLaunch();
        return &monitor.emplace(LaunchMonitor::Setup{kernel, range}, noSource);
    });
    work(queue);
    QCOMPARE(endLaunch(), "");

    // Silence means something only if a real race would have broken it.
    const Program racy(context, "kernel void racy(global int* a) { *a = get_global_id(0); }");
    Kernel(racy, "racy").launch(queue, {2}, DeviceArray(context, DType::Int32, {1})).wait();
    VERIFY_CONTAINS(endLaunch(), "also writes it");
}

} // namespace kernelpad::test
