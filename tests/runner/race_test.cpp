#include "support/worker.h"

#include <kernelpad/runner/race.h>

using namespace kernelpad;
using namespace kernelpad::test;

class RaceTest : public QObject {
    Q_OBJECT

    Worker worker_;

private slots:
    void findsTheOperationWithTheSameResultAndNoOther_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("length");
        QTest::addColumn<QString>("operation");
        const auto row = [](const char* name, const char* body, int length, const char* operation) {
            QTest::newRow(name) << body << length << operation;
        };
        row("sums", "for (int i = 0, s = 0; i < 500; i++) y[i] = s += x[i];", 500, "scan");
        row("exclusive", "for (int i = 0, s = 0; i < 500; s += x[i++]) y[i] = s;", 500, "scan");
        row("total", "y[0] = 0; for (int i = 0; i < 500; i++) y[0] += x[i];", 1, "hreduce");
        row("odd", "for (int i = 0, k = 0; i < 500; i++) if (x[i] & 1) y[k++] = x[i];", 500,
            "select");
        row("counts", "for (int i = 0; i < 600; i++) if (i < 100) y[i] = 0; else y[x[i - 100]]++;",
            100, "histogram");
        row("in place",
            "y[0] = 7; for (int i = 0; i < 500; i++) for (int j = 0; j < i; j++)"
            "if (x[j] > x[i]) { int t = x[i]; x[i] = x[j]; x[j] = t; }",
            1, "sort");
        row("one wrong", "for (int i = 0, s = 0; i < 500; i++) y[i] = (s += x[i]) + (i == 77);",
            500, "");
        row("half the sums", "for (int i = 0, s = 0; i < 250; i++) y[i] = s += x[i];", 500, "");
        row("half the odd", "for (int i = 0, k = 0; i < 250; i++) if (x[i] & 1) y[k++] = x[i];",
            500, "");
    }

    void findsTheOperationWithTheSameResultAndNoOther()
    {
        QFETCH(const QString, body);
        QFETCH(const int, length);
        QFETCH(const QString, operation);
        const RunRequest request{
            .notebook = Worker::notebookOf("kernel void k(global int* x, global int* y) {" +
                                               body.toStdString() + '}',
                                           "program.defines.SIZE = 500\narrays.x = { dtype = "
                                           "'int32', shape = ['SIZE'], init = 'i * i * 7 % 97' }\n"
                                           "arrays.y = { dtype = 'int32', shape = [" +
                                               std::to_string(length) +
                                               "] }\n"
                                               "steps = [{ kernel = 'k', global = 1 }]")};
        worker_.run(request); // some warn of unwritten elements
        QVERIFY(worker_.outcome.report.errors.empty());
        std::optional<RaceOutcome> outcome;
        startRace(worker_.client, request, worker_.outcome.report,
                  {.onEnd = [&](const RaceOutcome& ended) { outcome = ended; }});
        QTRY_VERIFY_WITH_TIMEOUT(outcome, 240'000);
        QCOMPARE(outcome.value_or(RaceOutcome()).operation, operation.toStdString());
        VERIFY_CONTAINS(describeRace(outcome.value_or(RaceOutcome())),
                        operation.isEmpty() ? "No built-in" : "Yours reaches");
    }
};

KERNELPAD_TEST(RaceTest)
#include "race_test.moc"
