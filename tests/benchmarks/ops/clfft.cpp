// bench-clfft BATCHES
//
// The built-in FFT and clFFT in turns, on the same batches of 1024 complex64 values and with the
// same test of their output. Prints a line of JSON with the rate of each.

#include <kernelpad/measure/statistics.h>
#include <kernelpad/ops/built_in/fft_trial.h>

#include <clFFT.h>
#include <fmt/core.h>

using namespace kernelpad;

namespace {

constexpr std::size_t length = 1024;

void require(clfftStatus status)
{
    if (status != CLFFT_SUCCESS)
        throw Error(ErrorKind::Device,
                    fmt::format("clFFT gave error {}.", static_cast<int>(status)));
}

class ClFft : public Operation {
public:
    ClFft(const Queue& queue, std::size_t batches)
        : Operation("clFFT", queue), rawQueue_(queue.handle())
    {
        addSlot("src", Slot(DType::Complex64, Shape{batches, length}));
        addSlot("dest", Slot(DType::Complex64, Shape{batches, length}));
        clfftSetupData setup;
        require(clfftInitSetupData(&setup));
        require(clfftSetup(&setup));
        require(clfftCreateDefaultPlan(&plan_, queue.context().handle(), CLFFT_1D, &length));
        require(clfftSetResultLocation(plan_, CLFFT_OUTOFPLACE));
        require(clfftSetPlanBatchSize(plan_, batches));
        require(clfftSetPlanDistance(plan_, length, length));
        require(clfftBakePlan(plan_, 1, &rawQueue_, nullptr, nullptr));
    }

    ~ClFft() override
    {
        clfftDestroyPlan(&plan_);
        clfftTeardown();
    }

private:
    // The event is that of the last kernel, and this length takes only one.
    void enqueue() override
    {
        cl_mem src = array("src").buffer().handleFor(queue().context());
        cl_mem dest = array("dest").buffer().handleFor(queue().context());
        cl_event event = nullptr;
        require(clfftEnqueueTransform(plan_, CLFFT_FORWARD, 1, &rawQueue_, 0, nullptr, &event, &src,
                                      &dest, nullptr));
        queue().countAsKernel(queue().adopt(event));
    }

    cl_command_queue rawQueue_;
    clfftPlanHandle plan_ = 0;
};

} // namespace

int main(int argc, char** argv)
{
    try {
        if (argc != 2)
            throw Error(ErrorKind::Usage, "Give the number of batches.");
        const std::size_t batches = std::stoull(argv[1]);
        const Context context;
        const Queue queue(context, {.profiling = true});
        const FftTemplate compiled(context, {{batches, length}}, Tuner::stubbed());
        const Trial ours = detail::FftTestData(queue, compiled.description()).trialOf(compiled);
        Trial peer = ours;
        peer.operation = std::make_shared<ClFft>(queue, batches);
        for (const char* name : {"src", "dest"})
            peer.operation->bind(name, ours.operation->array(name));
        for (const Trial& trial : {ours, peer})
            if (!trial.passes())
                throw Error(ErrorKind::Check,
                            fmt::format("The output of {} is wrong.", trial.operation->name()));

        std::vector<double> ourTimes;
        std::vector<double> peerTimes;
        while (ourTimes.size() < 15) {
            ourTimes.push_back(ours.seconds());
            peerTimes.push_back(peer.seconds());
        }
        const double gigabytes = 16e-9 * static_cast<double>(batches * length);
        fmt::print("{{\"ours\": {}, \"clfft\": {}}}\n", gigabytes / estimate(ourTimes).median,
                   gigabytes / estimate(peerTimes).median);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
