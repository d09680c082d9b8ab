#include "support/test.h"

#include <kernelpad/runner/sweep/sweep_export.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace kernelpad;

class SweepExportTest : public QObject {
    Q_OBJECT

    const Notebook notebook_{.variants = {{.name = "-v", .params = {{"pad", "-n + 1"}}}}};
    const SweepResult result_{
        .trials = {{.position = {0},
                    .values = {{"ms", "-4"}},
                    .label = "a",
                    .time = {.count = 2, .median = 0.002, .low = 0.001, .high = 0.003},
                    .samples = {0.001, 0.003},
                    .work = {.bytes = 4e6}},
                   {.position = {1},
                    .variant = "-v",
                    .values = {{"ms", "0.5"}},
                    .label = "b",
                    .status = VariantStatus::Failed,
                    .problem = {ErrorKind::Build, "=1+\"1\",\nmore"},
                    .when = 60,
                    .reused = true}},
        .best = 0};

private slots:
    void inTheTableNumbersAreNumbersAndTextIsText()
    {
        QCOMPARE(sweepAsCsv(result_, notebook_),
                 "variant,label,\"params.ms\",\"pad\",status,ms,low_ms,high_ms,count,gb_per_s,"
                 "gflop_per_s,best,settled,reused,timestamp,error,message\r\n"
                 "\"main\",\"a\",-4,,ok,2,1,3,2,2,,true,false,false,1970-01-01T00:00:00Z,,\r\n"
                 "\"'-v\",\"b\",0.5,\"'-n + 1\",failed,,,,,,,false,false,true,"
                 "1970-01-01T00:01:00Z,build,\"'=1+\"\"1\"\", more\"\r\n");
    }

    void t4HasTheKeysThatItsSchemaRequires()
    {
        const QJsonDocument json = QJsonDocument::fromJson(sweepAsT4(result_, notebook_).c_str());
        QCOMPARE(json["schema_version"], "1.0.0");
        const QJsonValue right = json["results"][0];
        QCOMPARE(right["configuration"].toObject(), (QJsonObject{{"ms", -4}, {"variant", "main"}}));
        QCOMPARE(right["times"]["runtimes"].toArray(), (QJsonArray{1, 3}));
        QCOMPARE(right["measurements"][0].toObject(),
                 (QJsonObject{{"name", "time"}, {"value", 2}, {"unit", "ms"}}));
        QCOMPARE(right["invalidity"], "correct");
        QCOMPARE(right["correctness"], 1);
        const QJsonValue failed = json["results"][1];
        QCOMPARE(failed["invalidity"], "compile");
        QCOMPARE(failed["correctness"], 0);
        QVERIFY(failed["times"].isObject() && failed["measurements"].toArray().isEmpty());
    }
};

KERNELPAD_TEST(SweepExportTest)
#include "sweep_export_test.moc"
