#include "fixtures.h"

#include <kernelpad/compute/compute.h>

#include <thread>

using namespace kernelpad;
using namespace std::chrono_literals;

namespace {

Deadline in(std::chrono::milliseconds delay)
{
    return std::chrono::steady_clock::now() + delay;
}

template <typename Future>
bool isReady(const Future& future)
{
    return future.wait_for(0s) == std::future_status::ready;
}

} // namespace

class PipelineTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};

private slots:
    void turnsComeInTheOrderOfAcquiring()
    {
        const Resource<std::string> text("");
        std::vector<Lease<std::string>> leases;
        leases.reserve(6);
        for (int i = 0; i < 6; ++i)
            leases.push_back(text.acquire());
        JobQueue jobs(6);
        for (int i = 5; i >= 0; --i)
            jobs.add([i, lease = std::move(leases[i])]() mutable {
                lease.wait() += std::to_string(i);
                lease.release();
            });
        jobs.finish();
        QCOMPARE(text.acquire().value(), "012345");
    }

    void aLeaseIsUsedOnlyDuringItsTurn()
    {
        const Resource<int> number(1);
        Lease first = number.acquire();
        Lease second = number.acquire();
        QVERIFY(!isReady(second.future()));
        VERIFY_ERROR(Usage, "hasn't come", second.value());
        VERIFY_ERROR(Timeout, "deadline", second.waitUntil(in(1ms)));
        first.wait() = 2;
        first.release();
        VERIFY_ERROR(Usage, "released", first.value());
        QCOMPARE(second.waitUntil(in(60s)), 2);
    }

    void anUnusedLeaseIsPassedOverWithoutLosingEvents()
    {
        const Resource<int> number(1);
        Lease first = number.acquire();
        std::optional<Lease<int>> unused = number.acquire();
        Lease impatient = number.acquire();
        Lease last = number.acquire();
        unused.reset();
        QVERIFY(!isReady(last.future()));

        const test::Gate gate(queue_);
        const Event work = queue_.marker();
        first.wait();
        first.release({work});
        VERIFY_ERROR(Timeout, "deadline", impatient.waitUntil(in(1ms)));
        impatient = number.acquire();
        QVERIFY(last.future().get() == Events{work});
    }

    void deviceWorkIsOrderedAcrossQueuesWithoutBlockingTheHost()
    {
        const Queue other(context_);
        const Resource<DeviceArray> shared(DeviceArray(queue_, std::vector{1}));
        Lease writer = shared.acquire();
        Lease reader = shared.acquire();
        const HostArray seen(DType::Int32, {1});

        test::Gate gate(queue_);
        writer.waitOn(queue_).setAsync(queue_, Array::of<int>({2}));
        writer.release();
        const Event read = reader.waitOn(other).getAsync(other, seen);
        reader.release({read});
        VERIFY_ERROR(Timeout, "deadline", waitUntil(Events{read}, in(20ms)));
        gate.open();
        shared.acquire().wait();
        QCOMPARE(seen.at<int>(0), 2);
    }

    void aFailedUserStopsLaterOnesUntilOneRecovers()
    {
        const Resource<int> number(1);
        JobQueue jobs(2);
        jobs.add([lease = number.acquire()]() mutable {
            lease.wait() = 2;
            throw Error(ErrorKind::Check, "Half done.");
        });
        VERIFY_ERROR(Cancelled, "without releasing", number.acquire().wait());
        VERIFY_ERROR(Check, "Half done", jobs.finish());

        Lease rescuer = number.acquire();
        VERIFY_ERROR(Cancelled, "without releasing", rescuer.wait());
        rescuer.release();
        QCOMPARE(number.acquire().wait(), 2);
    }

    void aJobQueueNeverRunsMoreThanItsLimit()
    {
        std::atomic<int> running = 0;
        std::atomic<int> done = 0;
        std::atomic<bool> crowded = false;
        {
            JobQueue jobs(2);
            for (int i = 0; i < 10; ++i) {
                jobs.add([&] {
                    if (++running > 2)
                        crowded = true;
                    std::this_thread::sleep_for(2ms);
                    --running;
                    ++done;
                });
                QVERIFY(jobs.size() <= 2);
            }
        }
        QVERIFY(!crowded);
        QCOMPARE(done.load(), 10);
        VERIFY_ERROR(Usage, "at least one", JobQueue(0));
    }

    void jobsLeaveFromTheFrontOnly()
    {
        JobQueue jobs(3);
        std::array<std::promise<void>, 3> work;
        for (std::promise<void>& promise : work)
            jobs.add(promise.get_future());
        work[1].set_value();
        jobs.clean();
        QCOMPARE(jobs.size(), 3U);
        work[0].set_value();
        jobs.clean();
        QCOMPARE(jobs.size(), 1U);
        jobs.finish(1);
        VERIFY_ERROR(Timeout, "deadline", jobs.finishBy(in(1ms)));
        work[2].set_value();
        jobs.finishBy(in(60s));
        QCOMPARE(jobs.size(), 0U);
        VERIFY_ERROR(Usage, "empty", jobs.add(std::future<void>()));
    }

    void aFutureStandsForDeviceEvents()
    {
        QVERIFY(isReady(whenComplete({Event()})));
        const Queue other(context_);
        test::Gate gate(queue_);
        std::future<void> both = whenComplete({other.marker(), queue_.marker()});
        VERIFY_ERROR(Timeout, "deadline", waitUntil(both, in(10ms)));
        gate.open();
        waitUntil(both, in(60s));
        QCOMPARE(waitUntil(std::async([] { return 7; }), in(60s)), 7);
    }

    void aFailedCommandIsAnErrorHoweverItIsAwaited()
    {
        const auto raw = Handle<cl_event>::adopt(clCreateUserEvent(context_.handle(), nullptr));
        const Event event(raw.get());
        std::future<void> early = whenComplete({event});
        clSetUserEventStatus(raw.get(), CL_OUT_OF_RESOURCES);
        QVERIFY(event.hasEnded());
        VERIFY_ERROR(Launch, "CL_OUT_OF_RESOURCES", event.wait());
        VERIFY_ERROR(Launch, "CL_OUT_OF_RESOURCES", event.isComplete());
        VERIFY_ERROR(Launch, "CL_OUT_OF_RESOURCES", whenComplete({event}).get());
        VERIFY_ERROR(Launch, "CL_OUT_OF_RESOURCES", waitUntil(early, in(5s)));
    }
};

KERNELPAD_TEST(PipelineTest)
#include "pipeline_test.moc"
