#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/files.h>
#include <kernelpad/model/arrays/convert.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace kernelpad;
using namespace kernelpad::test;

class CasesTest : public QObject {
    Q_OBJECT

private slots:
    void sampleFilesGiveTheirExpectedResults_data()
    {
        QTest::addColumn<QJsonObject>("expected");
        const std::string text =
            io::readFile(projectFile("tests/data/arrays/expected.json"), 1 << 20);
        const QJsonObject cases = QJsonDocument::fromJson(text.c_str()).object();
        QVERIFY(!cases.isEmpty());
        for (const QString& name : cases.keys())
            QTest::newRow(qPrintable(name)) << cases[name].toObject();
    }

    void sampleFilesGiveTheirExpectedResults()
    {
        QFETCH(const QJsonObject, expected);
        const auto field = [&](const char* key) { return expected[key].toString().toStdString(); };
        const auto path = projectFile("tests/data/arrays") / QTest::currentDataTag();
        if (expected.contains("exit")) {
            const std::string cause = field("message_says").substr(1); // it may start a sentence
            VERIFY_ERROR(Input, cause, io::readArray(path));
            VERIFY_ERROR(Input, path.string(), io::readArray(path));
            return;
        }
        const io::LoadedArray loaded = io::readArray(path, {.key = field("key")});
        Shape shape;
        for (const QJsonValue length : expected["shape"].toArray())
            shape.push_back(length.toInt());
        std::vector<double> values;
        for (const QJsonValue value : expected["values"].toArray())
            values.push_back(value.isNull() ? qQNaN() : value.toVariant().toDouble());

        QCOMPARE(std::string(dtypeName(loaded.array.dtype())), field("dtype"));
        QCOMPARE(show(convert(loaded.array, DType::Float64).array), show(Array::of(values, shape)));
        QCOMPARE(loaded.warnings.size(), expected.contains("warns") ? 1U : 0U);
        if (expected.contains("warns"))
            VERIFY_CONTAINS(loaded.warnings[0], field("warns").substr(1));
    }
};

KERNELPAD_TEST(CasesTest)
#include "cases_test.moc"
