#include "support/test.h"

#include <kernelpad/ops/ops.h>

#include <QTemporaryDir>

using namespace kernelpad;
using Ints = std::vector<int>;

namespace {

/// dest = 10 * src + digit, by way of scratch memory. The padding spares it a test of its index.
constexpr const char* source = R"(
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void append(global const int* src, global long* scratch, global int* dest, int digit)
{
    size_t i = get_global_id(0);
    scratch[i] = 10L * src[i];
    dest[i] = scratch[i] + digit;
}
)";

OperationTemplate compileAppend(const Context& context, const Tuner& tuner = {})
{
    const TuningRequest request{.operation = "append",
                                .arguments = {{"base", "10"}},
                                .defaults = {{"GROUP", 4}},
                                .search = [](const Context&) {
                                    return Tuning{{"GROUP", 16}};
                                }};
    return {context, ProgramSource().addText(source), request, tuner};
}

class Append : public Operation {
public:
    Append(const OperationTemplate& compiled, const Queue& queue, std::size_t size, int digit)
        : Operation(compiled, queue), kernel_(compiled.kernel("append")),
          range_(NdRange::covering(size, compiled.tuned("GROUP"))), digit_(digit)
    {
        const auto items = [&] { return Dimension(size, {.roundTo = range_.local[0]}); };
        addSlot("src", Slot(DType::Int32, {items()}));
        addSlot("scratch", Slot(DType::Int64, {items()}));
        addSlot("dest", Slot(DType::Int32, {items()}));
    }

private:
    void enqueue() override
    {
        kernel_.enqueue(queue(), range_, array("src"), array("scratch"), array("dest"), digit_);
    }

    Kernel kernel_;
    NdRange range_;
    int digit_;
};

Ints runOn(Operation& operation, const Ints& values)
{
    operation.ensureBound("src");
    operation.array("src").set(operation.queue(), values);
    operation.run();
    return operation.array("dest").toVector<int>(operation.queue());
}

std::vector<std::string> namesOf(const SlotsByName& map)
{
    std::vector<std::string> names;
    for (const auto& entry : map)
        names.push_back(entry.first);
    return names;
}

} // namespace

class OperationTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};
    OperationTemplate small_ = compileAppend(context_);
    OperationTemplate large_ = compileAppend(context_, Tuning{{"GROUP", 8}});

    std::shared_ptr<Append> append(const OperationTemplate& compiled, int digit) const
    {
        return std::make_shared<Append>(compiled, queue_, 3, digit);
    }

    std::shared_ptr<Sequence> chain(std::shared_ptr<Operation> first,
                                    std::shared_ptr<Operation> second) const
    {
        return std::make_shared<Sequence>(
            queue_, std::vector<NamedOperation>{{"a", std::move(first)}, {"b", std::move(second)}},
            SequenceOptions{.compounds = {{"src", {"a:src"}},
                                          {"middle", {"a:dest", "b:src"}},
                                          {"dest", {"b:dest"}}},
                            .aliases = {{"scratch", {"a:scratch", "b:scratch", "b:absent"}},
                                        {"nothing", {"a:absent"}}}});
    }

private slots:
    void anOperationAllocatesWhatIsUnbound()
    {
        Append operation(small_, queue_, 3, 7);
        QCOMPARE(operation.requiredBytes(), 64U);
        const DeviceArray dest = operation.slot("dest").makeArray(context_);
        operation.bind("dest", dest);
        QCOMPARE(runOn(operation, {1, 2, 3}), (Ints{17, 27, 37}));
        QVERIFY(operation.array("dest").buffer() == dest.buffer());

        operation.run({{"src", dest}, {"dest", operation.array("src")}});
        QCOMPARE(operation.array("dest").toVector<int>(queue_), (Ints{177, 277, 377}));
    }

    void unboundSlotsComeFromTheGivenAllocator()
    {
        Append operation(small_, queue_, 3, 7);
        operation.setAllocator(Allocator::svm(context_));
        QCOMPARE(runOn(operation, {1, 2, 3}), (Ints{17, 27, 37}));
        QVERIFY(operation.array("scratch").buffer().svmPointer());
    }

    void mistakesAreCaughtWhenBinding()
    {
        Append operation(small_, queue_, 3, 7);
        const Context foreign(context_.device());
        const DeviceArray good = operation.slot("src").makeArray(context_);
        VERIFY_ERROR(Argument, "no slot 'source'. It has dest, scratch and src",
                     operation.bind("source", good));
        VERIFY_ERROR(Argument, "Slot 'scratch' of 'append' takes int64[3] padded to [4]",
                     operation.bind({{"src", good}, {"scratch", good}}));
        VERIFY_ERROR(Argument, "Slot 'src' of 'append' has nothing bound", operation.array("src"));
        VERIFY_ERROR(Argument, "another context",
                     operation.bind("src", operation.slot("src").makeArray(foreign)));
        VERIFY_ERROR(Argument, "another context", operation.setAllocator(foreign));
        VERIFY_ERROR(Argument, "another context", Append(small_, Queue(foreign), 3, 7));
    }

    void tuningIsByDefaultGivenOrSearched()
    {
        QVERIFY(append(small_, 0)->parameters() ==
                (OperationParameters{{"GROUP", "4"}, {"base", "10"}}));
        QCOMPARE(Kernel(large_.program(), "append").signature().requiredLocalSize[0], 8U);
        QCOMPARE(compileAppend(context_, Tuner::stubbed()).tuned("GROUP"), 4U);
        QCOMPARE(compileAppend(context_, Tuner::forced()).tuned("GROUP"), 16U);
        VERIFY_ERROR(Argument, "no tuning value 'GRUOP'. It has GROUP",
                     compileAppend(context_, Tuning{{"GRUOP", 8}}));
        VERIFY_ERROR(Argument, "no tuning value 'TILE'", small_.tuned("TILE"));
    }

    void aSequenceSharesArraysAndScratch()
    {
        const auto first = append(small_, 1);
        const auto second = append(large_, 2);
        const auto sequence = chain(first, second);
        QCOMPARE(namesOf(sequence->visibleSlots()),
                 (std::vector<std::string>{"dest", "middle", "scratch", "src"}));
        QCOMPARE(sequence->requiredBytes(), 16U + 32 + 64 + 32);
        QCOMPARE(sequence->parameters().at("b:GROUP"), "8");

        QCOMPARE(runOn(*sequence, {1, 2, 3}), (Ints{112, 212, 312}));
        QCOMPARE(first->array("dest").paddedShape(), Shape{8});
        QVERIFY(sequence->array("a:scratch").buffer() == second->array("scratch").buffer());
        VERIFY_ERROR(Argument, "Slot 'a:dest' of 'sequence' is under a compound",
                     sequence->bind("a:dest", sequence->array("middle")));
        VERIFY_ERROR(Argument, "part of a sequence", first->bind("src", sequence->array("src")));

        const Buffer mine(context_, 100);
        sequence->bind("scratch", mine);
        QVERIFY(first->array("scratch").buffer() == mine);
    }

    void sequencesNest()
    {
        const auto outer = chain(chain(append(small_, 1), append(small_, 2)), append(large_, 3));
        QCOMPARE(runOn(*outer, {4, 5, 6}), (Ints{4123, 5123, 6123}));
        QVERIFY(outer->visibleSlots().contains("a:middle"));
        QCOMPARE(outer->array("a:middle").toVector<int>(queue_), (Ints{41, 51, 61}));
        QVERIFY(outer->array("a:b:scratch").buffer() == outer->slot("scratch").buffer());
    }

    void aSequenceRefusesPartsThatDoNotFit()
    {
        const auto part = append(small_, 1);
        VERIFY_ERROR(Argument, "another queue", Sequence(Queue(context_), {{"a", part}}));
        VERIFY_ERROR(Argument, "without a colon", Sequence(queue_, {{"a:b", part}}));
        VERIFY_ERROR(Argument, "null", Sequence(queue_, {{"a", nullptr}}));
        VERIFY_ERROR(Argument, "name of its own",
                     Sequence(queue_, {{"a", append(small_, 1)}, {"a", part}}));
        VERIFY_ERROR(Argument, "part of a sequence already", chain(part, part));
        VERIFY_ERROR(Argument, "Slot 'b:src' of 'sequence' is int32[5]",
                     chain(append(small_, 1), std::make_shared<Append>(small_, queue_, 5, 1)));
    }

    void theGraphShowsPartsSlotsAndSharing()
    {
        const Sequence outer(queue_, {{"in\"ner", chain(append(small_, 1), append(large_, 2))}},
                             {.name = "a\\N &lt;"});
        const QString graph = QString::fromStdString(toGraphviz(outer));
        QCOMPARE(graph.count("subgraph cluster"), 4);
        QCOMPARE(graph.count("shape="), 10);
        QCOMPARE(graph.count("->"), 6);
        QCOMPARE(graph.count("dashed"), 2);
        VERIFY_CONTAINS(graph.toStdString(), "label=\"middle\\nint32[3] padded to [8]\"");
        VERIFY_CONTAINS(graph.toStdString(), "label=\"b: append\\nGROUP = 8\\nbase = 10\"");
        VERIFY_CONTAINS(graph.toStdString(), "label=\"in\\\"ner: sequence\"");
        VERIFY_CONTAINS(graph.toStdString(), "label=\"a\\\\N &amp;lt;\"");

        const QTemporaryDir folder;
        QFile file(folder.filePath("outer.gv"));
        writeGraphviz(outer, file.filesystemFileName());
        QVERIFY(file.open(QIODevice::ReadOnly));
        QCOMPARE(QString(file.readAll()), graph);
        VERIFY_ERROR(Input, "can't be written",
                     writeGraphviz(outer, file.filesystemFileName() / "x"));
    }

    void aUsersTestRunsOnEachMatchingDevice()
    {
        std::vector<Device> seen;
        const auto test = [&](const TestDevice& device) {
            seen.push_back(device.context.device());
            Append operation(compileAppend(device.context, device.tuner), device.queue, 3, 7);
            QCOMPARE(runOn(operation, {1, 2, 3}), (Ints{17, 27, 37}));
            QCOMPARE(operation.parameters().at("GROUP"), "16");
        };
        QCOMPARE(forEachDevice(test, {.tuner = Tuner::forced()}), candidateDevices().size());
        QVERIFY(seen == candidateDevices());

        VERIFY_ERROR(Device, "No device passes",
                     forEachDevice(test, {.filter = {.name = "abacus"}}));
        VERIFY_ERROR(
            Check, seen.back().name() + " (" + seen.back().info().id + "): Off by one.",
            forEachDevice([](const TestDevice&) { throw std::logic_error("Off by one."); }));
    }
};

KERNELPAD_TEST(OperationTest)
#include "operation_test.moc"
