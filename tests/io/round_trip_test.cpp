#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/write.h>

#include <fmt/core.h>
#include <rapidcheck.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

std::size_t pick(std::size_t first, std::size_t last)
{
    return *rc::gen::resize(100, rc::gen::inRange(first, last + 1));
}

Array anyArray(const Shape& shape)
{
    return randomArray(allDTypes.at(pick(0, allDTypes.size() - 1)), shape, pick(0, 1 << 30));
}

Shape anyShape()
{
    Shape shape(pick(0, 4));
    for (std::size_t& length : shape)
        length = pick(0, 5);
    return shape;
}

/// Text keeps no NaN's sign or payload.
std::string showValues(const Array& array)
{
    return QString::fromStdString(show(array))
        .replace("+nan", "nan")
        .replace("-nan", "nan")
        .toStdString();
}

} // namespace

class RoundTripTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void npyAndNpzKeepEveryBit()
    {
        QVERIFY(rc::check([this] {
            const io::NamedArray a{"a", anyArray(anyShape())};
            const io::NamedArray b{"b", anyArray(anyShape())};
            io::writeArrays(scratch_ / "a.npy", {a});
            io::writeArrays(scratch_ / "a.npz", {a, b});
            RC_ASSERT(identical(io::readArray(scratch_ / "a.npy").array, a.array));
            RC_ASSERT(identical(io::readArray(scratch_ / "a.npz", {.key = "b"}).array, b.array));
        }));
    }

    void csvKeepsEveryValue()
    {
        QVERIFY(rc::check([this] {
            const Array array =
                anyArray(pick(0, 1) == 0 ? Shape{pick(1, 30)} : Shape{pick(1, 9), pick(3, 9)});
            io::writeArrays(scratch_ / "a.csv", {{"a", array}});
            const auto loaded = io::readArray(scratch_ / "a.csv", {.dtype = array.dtype()});
            RC_ASSERT(showValues(loaded.array) == showValues(array));
            RC_ASSERT(joined(loaded.warnings).empty());
        }));
    }

    void pngKeepsEveryPixel()
    {
        QVERIFY(rc::check([this] {
            Shape shape{pick(1, 9), pick(1, 9)};
            if (pick(0, 1) == 0)
                shape.push_back(pick(3, 4));
            const Array array =
                randomArray(pick(0, 1) == 0 ? DType::UInt8 : DType::UInt16, shape, pick(0, 999));
            RC_ASSERT(io::writeArrays(scratch_ / "a.png", {{"a", array}}).empty());
            RC_ASSERT(identical(io::readArray(scratch_ / "a.png").array, array));
        }));
    }

    void aTableIsReadWhateverItsDialect()
    {
        const auto property = [this] {
            const std::array<std::string, 6> delimiters{",", ", ", ";", "\t", " ", "|"};
            const std::string& delimiter = delimiters.at(pick(0, 5));
            const std::string end =
                std::array{"\n", "\r\n", "\r", "\n\n", "\n# note\n"}.at(pick(0, 4));
            const char decimal = pick(0, 1) == 0 ? '.' : ',';
            const char* quote = pick(0, 3) == 0 || decimal == delimiter[0] ? "\"" : "";
            const Shape shape{pick(1, 6), pick(2, 5)};

            std::string text = pick(0, 1) == 0 ? "" : "A title, with commas; and more" + end;
            if (pick(0, 1) == 0)
                for (std::size_t column = 1; column <= shape[1]; ++column)
                    text += fmt::format("c{}{}", column, column < shape[1] ? delimiter : end);
            std::vector<double> values;
            for (std::size_t i = 1; i <= elementCount(shape); ++i) {
                values.push_back((static_cast<double>(pick(0, 40'000)) - 20'000) / 4);
                std::string cell = fmt::format("{0}{1:.2f}{0}", quote, values.back());
                std::ranges::replace(cell, '.', decimal);
                text += cell + (i % shape[1] != 0 ? delimiter : end);
            }
            RC_LOG() << text;
            RC_ASSERT(show(io::readArray(scratch_.put("a.txt", text)).array) ==
                      show(Array::of(values, shape)));
        };
        QVERIFY(rc::check([&] {
            for (int i = 0; i < 10; ++i)
                property();
        }));
    }
};

KERNELPAD_TEST(RoundTripTest)
#include "round_trip_test.moc"
