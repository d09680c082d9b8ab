// A program's own choice of macros, which is not the library's.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <kernelpad/compute/clhpp.h>

#include "support/test.h"

using namespace kernelpad;

class ClhppTest : public QObject {
    Q_OBJECT

    static constexpr const char* text = R"(
        kernel void reverse(global int* a, local int* tile)
        {
            int l = get_local_id(0);
            tile[l] = a[l];
            barrier(CLK_LOCAL_MEM_FENCE);
            a[l] = tile[get_local_size(0) - 1 - l] * SCALE;
        }
        kernel void look(read_only image2d_t image, sampler_t how, global float* out)
        {
            *out = read_imagef(image, how, (int2)(9, 1)).x;
        })";

    const Context context_;
    const Queue queue_{context_};
    const Program program_{context_, text, {{"SCALE", "1"}}};

private slots:
    void objectsConvertBothWaysAndOutliveEachOther()
    {
        QVERIFY(fromCl(toCl(context_)) == context_);
        QVERIFY(fromCl(toCl(context_.device())) == context_.device());
        QCOMPARE(fromCl(toCl(queue_)).handle(), queue_.handle());
        const Event marker = queue_.marker();
        QVERIFY(fromCl(toCl(marker)) == marker);

        const cl::Buffer theirs = toCl(DeviceArray(queue_, std::vector{1, 2, 3}));
        std::vector<int> values(3);
        toCl(queue_).enqueueReadBuffer(theirs, CL_TRUE, 0, 12, values.data());
        QCOMPARE(values, (std::vector{1, 2, 3}));
        QCOMPARE(fromCl(theirs).size(), 12U);
    }

    void aBufferAndLocalMemoryArePassedAsTheyAre()
    {
        std::vector values{1, 2, 3, 4};
        const cl::Buffer buffer(toCl(context_), values.begin(), values.end(), false);
        Kernel reverse(program_, "reverse");
        reverse.launch(queue_, {.global = 4, .local = 4}, buffer, cl::Local(16));
        cl::copy(toCl(queue_), buffer, values.begin(), values.end());
        QCOMPARE(values, (std::vector{4, 3, 2, 1}));

        reverse.setArg(0, buffer);
        reverse.setArg(1, cl::Local(16));
        reverse.launch(queue_, {.global = 4, .local = 4});
        cl::copy(toCl(queue_), buffer, values.begin(), values.end());
        QCOMPARE(values, (std::vector{1, 2, 3, 4}));
    }

    void anImageAndASamplerArePassedAsTheyAre()
    {
        const cl::Image2D image(toCl(context_), CL_MEM_READ_WRITE, {CL_R, CL_FLOAT}, 3, 2);
        const Image ours = fromCl(image);
        QCOMPARE(ours.shape(), (Shape{2, 3}));
        QCOMPARE(toCl<cl::Image2D>(ours)(), image());
        ours.set(queue_, std::vector<float>{1, 2, 3, 4, 5, 6});

        const cl::Sampler sampler = toCl(Sampler(context_));
        const DeviceArray out(context_, DType::Float32, {1});
        Kernel(program_, "look").launch(queue_, {1}, image, sampler, out);
        QCOMPARE(out.toVector<float>(queue_), std::vector{6.0F});
        const Sampler back = fromCl(sampler);
        out.zero(queue_);
        Kernel(program_, "look").launch(queue_, {1}, ours, back, out);
        QCOMPARE(out.toVector<float>(queue_), std::vector{6.0F});
    }

    void theirArgumentsAreCheckedLikeOurs()
    {
        Kernel reverse(program_, "reverse");
        const cl::Image2D image(toCl(context_), CL_MEM_READ_WRITE, {CL_R, CL_FLOAT}, 3, 2);
        VERIFY_ERROR(Argument, "was given a 2-D image", reverse.setArg(0, image));
        VERIFY_ERROR(Argument, "was given local memory", reverse.setArg(0, cl::Local(4)));
        const cl::Buffer foreign(cl::Context(toCl(context_.device())), CL_MEM_READ_WRITE, 16);
        VERIFY_ERROR(Argument, "another context", reverse.setArg(0, foreign));
    }

    void theirProgramKeepsItsOptions()
    {
        const cl::Program theirs(toCl(context_), text);
        theirs.build("-D SCALE=10");
        const DeviceArray a(queue_, std::vector{1, 2});
        Kernel(fromCl(theirs), "reverse")
            .launch(queue_, {.global = 2, .local = 2}, a, LocalMemory::of<int>(2));
        QCOMPARE(a.toVector<int>(queue_), (std::vector{20, 10}));
    }
};

KERNELPAD_TEST(ClhppTest)
#include "clhpp_test.moc"
