#include "command.h"

#include <kernelpad/io/files.h>

using namespace kernelpad;
using namespace kernelpad::test;

class CasesTest : public QObject {
    Q_OBJECT

    static void addRows(const std::string& folder)
    {
        QTest::addColumn<QJsonObject>("expected");
        const std::string text = io::readFile(projectFile(folder + "/expected.json"), 1 << 20);
        const QJsonObject cases = QJsonDocument::fromJson(text.c_str()).object();
        QVERIFY(!cases.isEmpty());
        for (const QString& name : cases.keys())
            if (cases[name]["verb"] != "check")
                QTest::newRow(qPrintable(name)) << cases[name].toObject();
    }

    static std::string textOf(const QJsonValue& value) { return value.toString().toStdString(); }

private slots:
    void notebooksGiveTheirExpectedResults_data() { addRows("tests/data/notebooks"); }

    void notebooksGiveTheirExpectedResults()
    {
        QFETCH(const QJsonObject, expected);
        const std::string file = std::string("tests/data/notebooks/") + QTest::currentDataTag();
        const Printed run = Command().json(textOf(expected["verb"]) + ' ' + argumentFor(file));
        const std::string verdict = run.verdict();
        QCOMPARE(verdict.substr(0, verdict.find(':')),
                 expected["exit"] == 0 ? "0"
                                       : show(expected["exit"]) + ' ' + textOf(expected["kind"]));
        for (const QJsonValue word : expected["message_names"].toArray())
            VERIFY_CONTAINS(verdict, textOf(word));
        for (const QJsonValue word : expected["output_names"].toArray())
            VERIFY_CONTAINS(textOf(run["output"]), textOf(word));
        for (const auto& [key, list] :
             {std::pair("line", "diagnostics"), std::pair("column", "diagnostics"),
              std::pair("mismatches", "checks"), std::pair("first_mismatch", "checks")})
            if (expected.contains(key))
                QCOMPARE(run[list][0][key], expected[key]);
    }

    void arraysGiveTheirExpectedResults_data() { addRows("tests/data/arrays"); }

    void arraysGiveTheirExpectedResults()
    {
        QFETCH(const QJsonObject, expected);
        const std::string file = std::string("tests/data/arrays/") + QTest::currentDataTag();
        const Command command;
        const Printed read =
            command.json("array " + argumentFor(file) + " --save out.csv" +
                         (expected.contains("key") ? " --key " + textOf(expected["key"]) : ""));
        if (expected.contains("exit")) {
            VERIFY_CONTAINS(read.verdict(), "2 input: ");
            VERIFY_CONTAINS(read.verdict(), textOf(expected["message_says"]).substr(1));
            return;
        }
        QCOMPARE(read.verdict(), "0");
        QCOMPARE(read["dtype"], expected["dtype"]);
        QCOMPARE(read["shape"], expected["shape"]);
        if (expected.contains("warns"))
            VERIFY_CONTAINS(read.warnings(), textOf(expected["warns"]).substr(1));

        QList<QByteArray> saved = QByteArray(io::readFile(command.folder / "out.csv", 1000).c_str())
                                      .replace('\n', ',')
                                      .split(',');
        saved.removeAll("");
        const QJsonArray values = expected["values"].toArray();
        QCOMPARE(saved.size(), values.size());
        for (qsizetype i = 0; i < values.size(); ++i)
            QCOMPARE(saved[i].toDouble(),
                     values[i].isNull() ? qQNaN() : values[i].toVariant().toDouble());
    }
};

KERNELPAD_TEST(CasesTest)
#include "cases_test.moc"
