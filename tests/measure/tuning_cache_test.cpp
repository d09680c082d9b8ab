#include "support/test.h"

#include <kernelpad/measure/tuning_cache.h>

#include <QProcess>
#include <QTemporaryDir>

#include <sqlite3.h>

#include <fstream>

using namespace kernelpad;
namespace fs = std::filesystem;

namespace {

const TuningKey key{"device", "platform", "driver", "fill", 1, {{"type", "float"}}, "16+"};
const Tuning values{{"GROUP", 256}, {"LARGE", INT64_MIN}};

TuningKey numbered(int version)
{
    TuningKey result = key;
    result.version = version;
    return result;
}

void overwrite(const fs::path& file, std::streamoff offset, const std::string& bytes)
{
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(offset) << bytes;
}

void execute(const fs::path& file, const char* sql)
{
    sqlite3* database = nullptr;
    sqlite3_open(file.c_str(), &database);
    const int status = sqlite3_exec(database, sql, nullptr, nullptr, nullptr);
    sqlite3_close(database);
    QCOMPARE(status, SQLITE_OK);
}

} // namespace

class TuningCacheTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    TuningCache freshCache()
    {
        return TuningCache(fs::path(folder_.path().toStdString()) / QTest::currentTestFunction() /
                           "a folder" / "tuning");
    }

private slots:
    void anEntryIsFoundAndReplaced()
    {
        const TuningCache cache = freshCache();
        QVERIFY(!cache.find(key));
        QVERIFY(!fs::exists(cache.file()));
        cache.store(key, values);
        QVERIFY(TuningCache(cache.file()).find(key) == values);
        cache.store(key, {{"RUN", 4}});
        QVERIFY(cache.find(key) == (Tuning{{"RUN", 4}}));
    }

    void everyPartOfTheKeyCounts()
    {
        std::vector<TuningKey> keys(10, key);
        keys[1].device = "'; DROP TABLE tuning; --";
        keys[2].platform = "other";
        keys[3].driver = "other";
        keys[4].operation = "other";
        keys[5].version = 2;
        keys[6].shapeClass = "1+";
        keys[7].arguments = {{"a", "1"}, {"b", "2"}};
        keys[8].arguments = {{"a", "1;b=2"}};
        keys[9].arguments = {{"a", "1;1:b=1:2"}};
        const TuningCache cache = freshCache();
        for (std::int64_t i = 0; i < std::ssize(keys); ++i) {
            QVERIFY(!cache.find(keys[i]));
            cache.store(keys[i], {{"N", i}});
        }
        for (std::int64_t i = 0; i < std::ssize(keys); ++i)
            QVERIFY(cache.find(keys[i]) == (Tuning{{"N", i}}));
    }

    void aDamagedFileHeals()
    {
        const TuningCache cache = freshCache();
        const fs::path& file = cache.file();
        const std::vector<std::function<void()>> harms{
            [&] { std::ofstream(file) << std::string(5000, 'x'); },
            [&] { fs::resize_file(file, 50); },
            [&] { fs::resize_file(file, 4100); },
            [&] { overwrite(file, 100, std::string(3000, '\xff')); },
            [&] { overwrite(file, 4096, std::string(4096, '\x55')); },
            [&] { execute(file, "DROP TABLE tuning; CREATE TABLE tuning (other)"); },
            [&] { execute(file, "UPDATE tuning SET value = 'many'"); }};
        cache.store(key, values);
        for (const auto& harm : harms) {
            harm();
            QVERIFY(!cache.find(key));
            cache.store(key, values);
            QVERIFY(cache.find(key) == values);
        }
    }

    void twoProcessesLoseNothing()
    {
        constexpr int each = 25;
        const auto work = [](const TuningCache& cache, int first) {
            for (int i = first; i < first + each; ++i) {
                cache.store(numbered(i), {{"N", i}});
                // Both also fight over one entry, which must never be seen half written.
                cache.store(key, {{"A", i}, {"B", i}});
                if (const std::optional<Tuning> seen = cache.find(key))
                    QVERIFY(seen->size() == 2 && seen->at("A") == seen->at("B"));
            }
        };
        if (const QByteArray file = qgetenv("KERNELPAD_TEST_CACHE"); !file.isEmpty())
            return work(TuningCache(file.toStdString()),
                        qEnvironmentVariableIntValue("KERNELPAD_TEST_FIRST"));

        const TuningCache cache = freshCache();
        std::array<QProcess, 2> children;
        int next = 100;
        for (QProcess& child : children) {
            QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
            environment.insert("KERNELPAD_TEST_CACHE", cache.file().c_str());
            environment.insert("KERNELPAD_TEST_FIRST", QString::number(next));
            next += each;
            child.setProcessEnvironment(environment);
            child.start(QCoreApplication::applicationFilePath(),
                        {"tuning_cache", QTest::currentTestFunction()});
        }
        for (QProcess& child : children) {
            QVERIFY(child.waitForFinished(120'000));
            QVERIFY2(child.exitStatus() == QProcess::NormalExit && child.exitCode() == 0,
                     child.readAllStandardOutput());
        }
        for (int i = 100; i < next; ++i)
            QVERIFY(cache.find(numbered(i)) == (Tuning{{"N", i}}));
    }

    void aPlaceThatCantBeWrittenIsNamed()
    {
        const TuningCache cache = freshCache();
        cache.store(key, values);
        const TuningCache underAFile(cache.file() / "tuning");
        QVERIFY(!underAFile.find(key));
        VERIFY_ERROR(Input, underAFile.file().string(), underAFile.store(key, values));
        QVERIFY(!TuningCache(fs::path()).find(key));
        VERIFY_ERROR(Input, "no cache folder", TuningCache(fs::path()).store(key, values));
    }

    void itLivesInTheUsersCacheFolder()
    {
        QCOMPARE(TuningCache().file().string(),
                 qgetenv("XDG_CACHE_HOME").toStdString() + "/kernelpad/tuning-1.sqlite");
    }

    void shapesOfOneMagnitudeShareAClass()
    {
        QCOMPARE(shapeClassOf({100, 5000}), "16+ x 4096+");
        QCOMPARE(shapeClassOf({16, 65535}), "16+ x 4096+");
        QCOMPARE(shapeClassOf({0, 15, SIZE_MAX}), "1+ x 1+ x 1152921504606846976+");
    }
};

KERNELPAD_TEST(TuningCacheTest)
#include "tuning_cache_test.moc"
