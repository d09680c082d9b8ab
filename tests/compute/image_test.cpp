#include "fixtures.h"

#include <kernelpad/compute/kernel.h>

using namespace kernelpad;
using test::counting;
using Floats = std::vector<float>;

namespace {

constexpr const char* imageKernels = R"(
kernel void at1(read_only image1d_t image, global float4* out) { *out = read_imagef(image, 2); }

kernel void at2(read_only image2d_t image, sampler_t sampler, float2 place, global float4* out)
{
    *out = read_imagef(image, sampler, place);
}

kernel void at3(read_only image3d_t image, global uint4* out)
{
    *out = read_imageui(image, (int4)(3, 2, 1, 0));
}

kernel void paint(write_only image2d_t image)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(image, p, (float4)(p.x, p.y, 7, 8));
}
)";

} // namespace

class ImageTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};
    Program program_{context_, imageKernels};

    Floats sample(const Image& image, SamplerOptions options, float x, float y) const
    {
        const DeviceArray out(context_, DType::Float32, {4});
        Kernel(program_, "at2")
            .launch(queue_, {1}, image, Sampler(context_, options), cl_float2{{x, y}}, out);
        return out.toVector<float>(queue_);
    }

private slots:
    void everyFormatSurvivesEveryRoute()
    {
        QVERIFY(hasImages(context_));
        for (const DType dtype : {DType::Int8, DType::UInt8, DType::Int16, DType::UInt16,
                                  DType::Int32, DType::UInt32, DType::Float16, DType::Float32}) {
            for (const Shape& shape : {Shape{5}, Shape{1, 5}, Shape{3, 5}, Shape{2, 3, 5}}) {
                for (std::size_t channels = 1; channels <= 4; ++channels) {
                    const Image image(context_, shape, {dtype, channels});
                    const HostArray sent(dtype, image.arrayShape());
                    for (std::size_t i = 0; i < sent.bytes().size(); ++i)
                        sent.bytes()[i] = static_cast<std::byte>(i % 61);
                    image.set(queue_, sent);

                    Shape padded = image.arrayShape();
                    padded.back() += channels % 2;
                    const DeviceArray between(context_, dtype, image.arrayShape(), padded);
                    image.copyTo(queue_, between);
                    const Image second(context_, shape, image.format());
                    second.set(queue_, between);
                    const HostArray received = second.get(queue_);
                    QVERIFY2(std::ranges::equal(received.bytes(), sent.bytes()),
                             sent.layout().describe().c_str());
                }
            }
        }
    }

    void kernelsReadEachRank()
    {
        const DeviceArray floats(context_, DType::Float32, {4});
        const Image line(context_, {4});
        line.set(queue_, counting<float>(4, 10));
        Kernel(program_, "at1").launch(queue_, {1}, line, floats);
        QCOMPARE(floats.toVector<float>(queue_)[0], 12.0F);

        const Image row(context_, {1, 4});
        row.set(queue_, DeviceArray(queue_, counting<float>(6, 20)).region({Slice{2}}));
        QCOMPARE(sample(row, {}, 1, 0)[0], 23.0F);

        const DeviceArray integers(context_, DType::UInt32, {4});
        const Image volume(context_, {2, 3, 4}, {DType::UInt16, 2});
        volume.set(queue_, Array::of(counting<std::uint16_t>(48), {2, 3, 4, 2}));
        Kernel(program_, "at3").launch(queue_, {1}, volume, integers);
        // The driver supplies the alpha if it has two-channel images, and PoCL 6 gets it wrong.
        QCOMPARE(integers.region({Slice{0, 3}}).toVector<unsigned>(queue_),
                 (std::vector<unsigned>{46, 47, 0}));

        const Image colours(context_, {2, 3, 4}, {DType::UInt16, 3});
        colours.set(queue_, Array::of(counting<std::uint16_t>(72), {2, 3, 4, 3}));
        Kernel(program_, "at3").launch(queue_, {1}, colours, integers);
        QCOMPARE(integers.toVector<unsigned>(queue_), (std::vector<unsigned>{69, 70, 71, 1}));
    }

    void threeChannelsReadAsOpaque()
    {
        const Image photo(context_, {1, 1}, {DType::UInt8, 3, true});
        const std::vector<std::uint8_t> magenta{255, 0, 255};
        photo.set(queue_, magenta);
        QCOMPARE(sample(photo, {}, 0, 0), (Floats{1, 0, 1, 1}));

        const Image fromDevice(context_, {1, 1}, photo.format());
        fromDevice.set(queue_, DeviceArray(queue_, magenta));
        QCOMPARE(sample(fromDevice, {}, 0, 0), (Floats{1, 0, 1, 1}));
    }

    void samplersFilterAndWrap()
    {
        using Address = SamplerOptions::Address;
        const Image image(context_, {1, 4});
        image.set(queue_, Floats{10, 20, 30, 40});
        QCOMPARE(sample(image, {.filter = SamplerOptions::Filter::Linear}, 1, 0.5F)[0], 15.0F);
        QCOMPARE(sample(image, {.address = Address::ClampToEdge}, 9, 0)[0], 40.0F);
        QCOMPARE(sample(image, {.address = Address::Clamp}, 9, 0)[0], 0.0F);
        QCOMPARE(sample(image, {.address = Address::Repeat, .normalized = true}, 1.1F, 0)[0],
                 10.0F);
        QCOMPARE(
            sample(image, {.address = Address::MirroredRepeat, .normalized = true}, 1.1F, 0)[0],
            40.0F);
        VERIFY_ERROR(Argument, "normalized", Sampler(context_, {.address = Address::Repeat}));
    }

    void aQueuedLaunchOutlivesItsSamplerAndImage()
    {
        const DeviceArray out(context_, DType::Float32, {4});
        std::optional<Image> image(std::in_place, context_, Shape{1, 4});
        image->set(queue_, Floats{10, 20, 30, 40});
        test::Gate gate(queue_);
        Kernel(program_, "at2")
            .launch(queue_, {1}, *image,
                    Sampler(context_, {.filter = SamplerOptions::Filter::Linear}),
                    cl_float2{{1, 0.5F}}, out);
        image.reset();
        // These would take the memory of a sampler that had been freed.
        std::vector<Sampler> others;
        std::generate_n(std::back_inserter(others), 64, [&] { return Sampler(context_); });
        gate.open();
        QCOMPARE(out.toVector<float>(queue_)[0], 15.0F);
    }

    void aKernelWritesAnImage()
    {
        const Image image(context_, {2, 3}, {.channels = 3});
        Kernel paint(program_, "paint");
        paint.setArg(0, image);
        paint.launch(queue_, {{3, 2}});
        QCOMPARE(image.get(queue_).region({1, 2}).toVector<float>(), (Floats{2, 1, 7}));
    }

    void whatAnImageCannotBeIsExplained()
    {
        VERIFY_ERROR(Argument, "can't hold float64", Image(context_, {2, 2}, {DType::Float64}));
        VERIFY_ERROR(Argument, "can't be normalized",
                     Image(context_, {2}, {DType::Int32, 1, true}));
        VERIFY_ERROR(Argument, "not 5", Image(context_, {2, 2}, {.channels = 5}));
        VERIFY_ERROR(Argument, "one to three axes", Image(context_, {2, 2, 2, 2}));
        VERIFY_ERROR(Argument, "one to three axes", Image(context_, {0, 2}));
        VERIFY_ERROR(Device, "pixels high", Image(context_, {10'000'000, 2}));

        const Image image(context_, {2, 3});
        VERIFY_ERROR(Argument, "float32[3, 2] doesn't match an image of float32[2, 3]",
                     image.set(queue_, HostArray(DType::Float32, {3, 2})));
        VERIFY_ERROR(Argument, "int32", image.set(queue_, counting<int>(6)));
        VERIFY_ERROR(Argument, "another context", image.get(Queue(Context(context_.device()))));
        VERIFY_ERROR(Argument, "Give it a 3-D Image", Kernel(program_, "at3").setArg(0, image));
        VERIFY_ERROR(Argument, "Give it a Sampler", Kernel(program_, "at2").setArg(1, 0));
        VERIFY_ERROR(Argument, "image's", Buffer(image.handle()));
    }
};

KERNELPAD_TEST(ImageTest)
#include "image_test.moc"
