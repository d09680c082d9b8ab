// `kernelpad-cli profile` and `build --assembly`. The counts are derived in the comments.

#include "cli/command.h"

#include <QRegularExpression>

using namespace kernelpad;
using namespace kernelpad::test;

class ProfileTest : public QObject {
    Q_OBJECT

    Command command_;

    /// The body starts on line 2. `a` and `b` have 2**22 floats.
    Printed profile(const std::string& body, const std::string& global,
                    const std::string& local) const
    {
        command_.folder.put(
            "k.kpad", "format = 1\narrays.a = { shape = [4194304], init = '1' }\narrays.b = { "
                      "shape = [4194304], init = 'zeros' }\n"
                      "steps = [{ kernel = 'k', global = [" +
                          global + "], local = [" + local +
                          "] }]\n"
                          "program.source = '''float half_of(float x) { return x / 2; } kernel "
                          "void k(global float *a, global float *b) { "
                          "int i = get_global_id(0), j = get_global_id(1), l = get_local_id(0);\n" +
                          body + "\n}'''");
        return command_.json("profile k.kpad --device simulator");
    }

    /// Its runs, flops, bytes and lanes.
    static std::string lineOf(const Printed& printed, int line)
    {
        for (const QJsonObject& entry : objectsIn(printed["lines"]))
            if (entry["line"] == line)
                return fmt::format("{} {} {} {:.4}", entry["runs"].toInteger(),
                                   entry["flops"].toInteger(), entry["bytes"].toInteger(),
                                   entry["lanes"].toDouble());
        return "none";
    }

private slots:
    void countsAreThoseOfTheSource()
    {
        const Printed printed = profile("float s = 0;\nfor (int k = 0; k < 10; ++k)\ns += a[i + k] "
                                        "* 2;\nif (l % 4 == 0)\ns = half_of(s) + half_of(1);\n"
                                        "if (i < 0)\ns = 0;\nvstore4((float4)(s) * 3, i, b);",
                                        "256", "64");
        QCOMPARE(printed.verdict(), "0");
        QCOMPARE(printed["scaled"], false);
        QCOMPARE(lineOf(printed, 2), "256 0 0 1");
        QCOMPARE(lineOf(printed, 3), "2816 0 0 1");        // 11 tests each
        QCOMPARE(lineOf(printed, 4), "2560 5120 10240 1"); // a multiply-add and 4 bytes, 10 times
        QCOMPARE(lineOf(printed, 6), "64 64 0 0.25");
        QCOMPARE(lineOf(printed, 8), "none");
        QCOMPARE(lineOf(printed, 9), "256 1024 4096 1");
        VERIFY_CONTAINS(lineOf(printed, 1), "256 128 0 "); // two divisions by each of 64
    }

    void lanesAreCountedForEachPass()
    {
        // Each pass has half of the warp, though each work-item comes to the line only twice.
        QCOMPARE(
            lineOf(profile("for (int k = 0; k < 4; ++k)\nif ((k + l) % 2)\nb[i] += 1;", "64", "32"),
                   4),
            "128 128 1024 0.5");
        // 0 + 1 + ... + 31 runs in 31 passes.
        QCOMPARE(lineOf(profile("for (int k = 0; k < l; ++k)\nb[i] = k;", "32", "32"), 3),
                 "496 0 1984 0.5");
        // One warp of two, all of it.
        QCOMPARE(lineOf(profile("if (l < 32)\nb[i] = 1;", "64", "64"), 3), "32 0 128 1");
        // 32 + 16 + ... + 1 runs in 6 passes.
        QCOMPARE(lineOf(profile("for (int s = 32; s > 0; s /= 2) {\nif (l < s)\nb[i] = "
                                "s;\nbarrier(CLK_LOCAL_MEM_FENCE); }",
                                "64", "64"),
                        4),
                 "63 0 252 0.3281");
    }

    void aLargeLaunchIsScaledUp()
    {
        const Printed printed = profile("b[i] = a[i] + 1;", "4194304", "256");
        QCOMPARE(printed["scaled"], true);
        QCOMPARE(lineOf(printed, 2), "4194304 4194304 33554432 1");
        QCOMPARE(printed["advice"].toArray().size(), 0);
    }

    void theFirstAdviceNamesTheFaultAndMendingItPays_data()
    {
        QTest::addColumn<QStringList>("slow");
        QTest::addColumn<QStringList>("quick");
        const auto row = [](const char* advice, const QStringList& slow, const QStringList& quick) {
            QTest::newRow(advice) << slow << quick;
        };
        const QString tile = "local float t[32][%1]; t[j % 32][l] = a[j * 2048 + i]; "
                             "barrier(CLK_LOCAL_MEM_FENCE);\nb[j * 2048 + i] = t[l][j % 32];";
        const QString work = "float x = a[i];\nif (%1 % 8 == 0)\nfor (int k = 0; k < 400; ++k) x = "
                             "x * x + 1;\nb[i] = x;";
        const QString room =
            "local float t[%1]; t[l] = a[i]; barrier(CLK_LOCAL_MEM_FENCE); b[i] = t[l ^ 1];";
        const QString sum = "float s = 0; for (int k = i; k < 4194304; k += get_global_size(0)) s "
                            "+= a[k]; b[i] = s;";
        row("uncoalesced 2", {"b[i * 2048 + j] = a[j * 2048 + i];", "2048, 2048", "32, 8"},
            {"b[j * 2048 + i] = a[j * 2048 + i];", "2048, 2048", "32, 8"});
        row("bank-conflict 3", {tile.arg(32), "2048, 2048", "32, 32"},
            {tile.arg(33), "2048, 2048", "32, 32"});
        row("divergence 4", {work.arg("i"), "1048576", "256"},
            {work.arg("i / 32"), "1048576", "256"});
        row("atomics 2", {"atomic_add((global int *)b, a[i]);", "1048576", "256"},
            {"atomic_add((global int *)b + i, a[i]);", "1048576", "256"});
        row("few-groups 1", {sum, "1024", "256"}, {sum, "524288", "256"});
        row("occupancy 1", {room.arg(12000), "4194304", "64"}, {room.arg(64), "4194304", "64"});
    }

    void theFirstAdviceNamesTheFaultAndMendingItPays()
    {
        QFETCH(const QStringList, slow);
        QFETCH(const QStringList, quick);
        const auto of = [this](const QStringList& parts) {
            return profile(parts[0].toStdString(), parts[1].toStdString(), parts[2].toStdString());
        };
        const Printed before = of(slow);
        const Printed after = of(quick);
        const QJsonValue first = before["advice"][0];
        QCOMPARE(first["kind"].toString() + ' ' + QString::number(first["line"].toInt()),
                 QTest::currentDataTag());
        QVERIFY(after["cost"]["ms"].toDouble() < before["cost"]["ms"].toDouble() / 1.3);
        for (const QJsonObject& advice : objectsIn(after["advice"]))
            QVERIFY(advice["kind"] != first["kind"]);
    }

    void assemblyIsMadeForAnyGpu()
    {
        command_.folder.put("k.cl", "kernel void k(global float *a)\n{\n    size_t i = "
                                    "get_global_id(0);\n    a[i] = fma(a[i], a[i], 3);\n}\n");
        const auto assembly = [this](const std::string& target) {
            return command_.json("build k.cl --assembly " + target)["assembly"].toString();
        };
        const QString ptx = assembly("ptx");
        QVERIFY(ptx.contains(".entry k("));
        QVERIFY(ptx.section("// k.cl:4", 1).contains("fma.rn.f32") &&
                !ptx.section("// k.cl:4", 0, 0).contains("fma"));
        const QString amd = assembly("gfx1030");
        QVERIFY(
            amd.contains("v_fma") && amd.contains("s_endpgm") &&
            amd.contains(QRegularExpression("k: \\d+ scalar registers, \\d+ vector registers")));
        for (const char* target : {"gfx9999", "../x", "sm_80"})
            VERIFY_CONTAINS(command_.json(std::string("build k.cl --assembly ") + target).verdict(),
                            "2 usage: There is no assembly for");
        VERIFY_CONTAINS(command_.json("build k.cl --device simulator --assembly device").warnings(),
                        "gives no assembly");
    }
};

KERNELPAD_TEST(ProfileTest)
#include "profile_test.moc"
