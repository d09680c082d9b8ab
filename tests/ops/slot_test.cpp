#include "support/test.h"

#include <kernelpad/ops/slot.h>

#include <rapidcheck.h>

using namespace kernelpad;

namespace {

std::size_t pick(std::size_t low, std::size_t high)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

std::size_t paddedRow(const ElementType& type, const Dimension& columns)
{
    return Slot(type, {2, columns}).paddedShape()[1];
}

} // namespace

class SlotTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};

private slots:
    void eachRequirementPadsInItsOwnWay()
    {
        const Dimension rounded(17, {.roundTo = 6});
        QCOMPARE(rounded.paddedSize(), 18U);
        QVERIFY(rounded.allows(19) && !rounded.allows(17));
        const Dimension aligned(17, {.alignment = 4});
        QCOMPARE(aligned.paddedSize(), 20U);
        QVERIFY(aligned.allows(24) && !aligned.allows(21));
        QCOMPARE(Dimension(17, {.roundTo = 16, .atLeast = 19}).paddedSize(), 19U);
        QVERIFY(!Dimension(17, {.exact = true}).allows(18));

        VERIFY_ERROR(Argument, "power of two, not 3", Dimension(17, {.alignment = 3}));
        VERIFY_ERROR(Argument, "which is less", Dimension(17, {.atLeast = 16}));
        VERIFY_ERROR(Argument, "multiple of 0", Dimension(17, {.roundTo = 0}));
        VERIFY_ERROR(Argument, "can't be exact", Dimension(17, {.roundTo = 2, .exact = true}));
        VERIFY_ERROR(Input, "overflows", Dimension(SIZE_MAX, {.roundTo = 2}));
        VERIFY_ERROR(Input, "overflows", Slot(DType::Float32, {1ULL << 32, 1ULL << 32}));
    }

    void aLongRowIsPaddedTo128Bytes()
    {
        QCOMPARE(paddedRow(DType::Float32, 31), 31U);
        QCOMPARE(paddedRow(DType::Float32, 32), 32U);
        QCOMPARE(paddedRow(DType::Float32, 33), 64U);
        QCOMPARE(paddedRow(DType::UInt8, 129), 256U);
        QCOMPARE(paddedRow(DType::Float32, {33, {.exact = true}}), 33U);
        QCOMPARE(paddedRow({"Triple", 12}, 33), 33U);
        QCOMPARE(paddedRow({"Page", 256}, 33), 33U);
        QCOMPARE(Slot(DType::Float32, {33}).paddedShape(), Shape{33});
        QCOMPARE(Slot(DType::Float32, Shape{33, 1}).paddedShape(), (Shape{33, 1}));
    }

    void linkedDimensionsTakeTheLeastSizeThatSuitsAll()
    {
        QVERIFY(rc::check([] {
            const std::size_t size = pick(0, 300);
            std::vector<Dimension> dimensions;
            std::vector<Padding> paddings(pick(1, 5));
            std::vector<std::size_t> elementSizes;
            for (Padding& padding : paddings) {
                padding = {.roundTo = pick(1, 20), .alignment = std::size_t{1} << pick(0, 4)};
                elementSizes.push_back(std::size_t{1} << pick(0, 7));
                dimensions.emplace_back(size, padding).addAlignmentHint(elementSizes.back());
                dimensions.back().link(dimensions[pick(0, dimensions.size() - 1)]);
                dimensions[pick(0, dimensions.size() - 1)].link(dimensions.front());
            }
            for (const Dimension& dimension : dimensions)
                dimension.link(dimensions.back());

            const auto suits = [&](std::size_t padded) {
                for (std::size_t i = 0; i < paddings.size(); ++i) {
                    const std::size_t row = padded * elementSizes[i];
                    if (padded < roundUp(size, paddings[i].roundTo) ||
                        padded % paddings[i].alignment != 0 || (row > 128 && row % 128 != 0))
                        return false;
                }
                return true;
            };
            std::size_t least = size;
            while (!suits(least))
                ++least;
            for (const Dimension& dimension : dimensions)
                RC_ASSERT(dimension.paddedSize() == least);
        }));
    }

    void anImpossibleLinkChangesNothing()
    {
        const Dimension exact(17, {.exact = true});
        const Dimension aligned(17, {.alignment = 4});
        VERIFY_ERROR(Argument, "can't be exact", exact.link(aligned));
        QVERIFY(!exact.isLinkedTo(aligned) && !aligned.isExact());
        QCOMPARE(exact.alignment(), 1U);
        VERIFY_ERROR(Argument, "sizes differ", exact.link(18));
        aligned.freeze();
        VERIFY_ERROR(Argument, "frozen", Dimension(17).link(aligned));
        VERIFY_ERROR(Argument, "20 would do", aligned.freeze(24));
    }

    void bindingValidatesAndFreezes()
    {
        const Dimension columns(33);
        const Slot slot(DType::Float32, {2, columns});
        VERIFY_ERROR(Argument, "nothing bound", slot.array());
        VERIFY_ERROR(
            Argument,
            "takes float32[2, 33] padded to [2, 64], and was given float32[2, 33]: the padding",
            slot.bind(DeviceArray(context_, DType::Float32, {2, 33})));
        VERIFY_ERROR(Argument, "the type",
                     slot.bind(DeviceArray(context_, DType::Int32, {2, 33}, {2, 64})));
        VERIFY_ERROR(Argument, "the shape",
                     slot.bind(DeviceArray(context_, DType::Float32, {2, 64})));
        VERIFY_ERROR(Argument, "needs 512 bytes", slot.bind(Buffer(context_, 511)));

        const DeviceArray array = slot.makeArray(context_);
        QVERIFY(slot.makeHostArray(context_).layout() == array.layout());
        QVERIFY(!slot.isBound() && !columns.isFrozen());
        slot.bind(array);
        QVERIFY(slot.array().buffer() == array.buffer() && columns.isFrozen());
        QCOMPARE(paddedRow(DType::Float64, columns), 64U);

        slot.unbind();
        QVERIFY(!slot.isBound());
        array.release();
        VERIFY_ERROR(Argument, "has been released", slot.bind(array));
    }

    void adoptingAnArrayFixesThePaddingOfLinkedSlots()
    {
        const Dimension side(34, {.alignment = 2});
        const Slot square(DType::Float32, {side, side});
        const Slot vector(DType::Int8, {side});
        const auto padded = [&](std::size_t rows, std::size_t columns) {
            return DeviceArray(context_, DType::Float32, {34, 34}, {rows, columns});
        };
        VERIFY_ERROR(Argument, "the padding", square.adopt(padded(35, 35)));
        VERIFY_ERROR(Argument, "the padding", square.adopt(padded(34, 36)));
        QVERIFY(!side.isFrozen());
        square.adopt(padded(36, 36));
        QCOMPARE(vector.paddedShape(), Shape{36});
        VERIFY_ERROR(Argument, "the padding", square.adopt(padded(38, 38)));
    }

    void aCompoundGivesOneArrayThatSuitsAllItsChildren()
    {
        const Slot a(DType::Int32, {{5, {.roundTo = 4}}, 6});
        const Slot b(DType::Int32, {5, {6, {.atLeast = 9}}});
        const Slot both = Slot::compound({a, b});
        QCOMPARE(a.paddedShape(), (Shape{8, 9}));
        VERIFY_ERROR(Argument, "Bind there", a.allocate(context_));
        both.allocate(context_);
        QVERIFY(a.array().buffer() == b.array().buffer());
        QCOMPARE(b.array().paddedShape(), (Shape{8, 9}));
        both.unbind();
        QVERIFY(!b.isBound());

        const Slot free(DType::Int32, {5, 6});
        VERIFY_ERROR(Argument, "only one", Slot::compound({free, a}));
        VERIFY_ERROR(Argument, "only one", Slot::alias({free, free}));
        VERIFY_ERROR(Argument, "float32[5, 6]",
                     Slot::compound({free, Slot(DType::Float32, {5, 6})}));
        VERIFY_ERROR(Argument, "int32[6, 5]", Slot::compound({free, Slot(DType::Int32, {6, 5})}));
        VERIFY_ERROR(Argument, "at least one", Slot::compound({}));
        free.allocate(context_);
        VERIFY_ERROR(Argument, "is bound", Slot::alias({free}));
    }

    void anAliasLaysDifferentArraysOverOneMemory()
    {
        const Slot words(DType::UInt32, {2});
        const Slot bytes(DType::UInt8, {3, 4});
        const Slot scratch = Slot::alias({Slot::alias({words}), Slot::compound({bytes})});
        QCOMPARE(scratch.requiredBytes(), 12U);
        VERIFY_ERROR(Argument, "is an alias", scratch.bind(bytes.makeArray(context_)));
        scratch.allocate(context_);
        VERIFY_ERROR(Argument, "is an alias", scratch.array());

        words.array().set(queue_, std::array{0U, 0x07070707U});
        QCOMPARE(bytes.array().get(queue_).at<std::uint8_t>(1, 2), 7);
        QCOMPARE(scratch.buffer().size(), 12U);
    }
};

KERNELPAD_TEST(SlotTest)
#include "slot_test.moc"
