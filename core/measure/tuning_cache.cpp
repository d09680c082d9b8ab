#include <kernelpad/measure/sqlite_file.h>
#include <kernelpad/measure/tuning_cache.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/system/system.h>

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;

/// Change the number along with the table.
constexpr const char* fileName = "tuning-1.sqlite";
constexpr const char* createTable =
    "CREATE TABLE IF NOT EXISTS tuning (device TEXT, platform TEXT, driver TEXT, operation TEXT, "
    "version INTEGER, arguments TEXT, shape_class TEXT, name TEXT, value INTEGER, PRIMARY KEY "
    "(device, platform, driver, operation, version, arguments, shape_class, name)) WITHOUT ROWID";
constexpr std::string_view whereKey =
    "WHERE (device, platform, driver, operation, version, arguments, shape_class) = "
    "(?, ?, ?, ?, ?, ?, ?)";

// How long to wait for another process. Readers have the defaults to fall back on.
constexpr int readPatienceMs = 1'000;
constexpr int writePatienceMs = 10'000;

fs::path userCacheFile()
{
    const fs::path cache = userCacheFolder();
    return cache.empty() ? cache : cache / "kernelpad" / fileName;
}

SQLite::Statement statementFor(const SQLite::Database& database, const std::string& sql,
                               const TuningKey& key)
{
    // With their lengths, as arguments hold users' code, in which any separator may appear.
    std::string arguments;
    for (const auto& [name, value] : key.arguments)
        arguments += fmt::format("{}:{}={}:{};", name.size(), name, value.size(), value);

    SQLite::Statement statement(database, sql);
    SQLite::bind(statement, key.device, key.platform, key.driver, key.operation, key.version,
                 arguments, key.shapeClass);
    return statement;
}

void replaceEntry(SQLite::Database& database, const TuningKey& key, const Tuning& tuning)
{
    sqlite::requireIntact(database);
    database.exec(createTable);
    statementFor(database, fmt::format("DELETE FROM tuning {}", whereKey), key).exec();
    for (const auto& [name, value] : tuning) {
        SQLite::Statement insert =
            statementFor(database, "INSERT INTO tuning VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", key);
        insert.bind(8, name);
        insert.bind(9, value);
        insert.exec();
    }
}

} // namespace

std::string formatTuning(const Tuning& tuning)
{
    std::string text;
    for (const auto& [name, value] : tuning)
        text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, value);
    return text;
}

std::string shapeClassOf(const Shape& shape)
{
    std::string text;
    for (const std::size_t length : shape) {
        std::size_t floor = 1;
        while (length / floor >= 16)
            floor *= 16;
        text += fmt::format("{}{}+", text.empty() ? "" : " x ", floor);
    }
    return text;
}

TuningCache::TuningCache() : file_(userCacheFile()) {}

std::optional<Tuning> TuningCache::find(const TuningKey& key) const
{
    Tuning tuning;
    try {
        // Writable where it can be, so that SQLite can undo what a killed writer left half done.
        const SQLite::Database database(file_.string(), SQLite::OPEN_READWRITE, readPatienceMs);
        SQLite::Statement rows =
            statementFor(database, fmt::format("SELECT name, value FROM tuning {}", whereKey), key);
        while (rows.executeStep()) {
            if (!rows.getColumn(1).isInteger())
                return std::nullopt;
            tuning[rows.getColumn(0).getString()] = rows.getColumn(1).getInt64();
        }
    } catch (const SQLite::Exception&) {
        return std::nullopt;
    }
    return tuning.empty() ? std::nullopt : std::optional(tuning);
}

void TuningCache::store(const TuningKey& key, const Tuning& tuning) const
{
    if (file_.empty())
        throw Error(ErrorKind::Input, "The tuning can't be saved, as there is no cache folder. Set "
                                      "HOME or XDG_CACHE_HOME.");
    try {
        sqlite::commit(
            file_, writePatienceMs,
            [&](SQLite::Database& database) { replaceEntry(database, key, tuning); },
            [&] { sqlite::startAfresh(file_, writePatienceMs); });
    } catch (const SQLite::Exception& error) {
        throw inputError("The tuning can't be saved in '{}': {}. Check that the folder can "
                         "be written to, or set XDG_CACHE_HOME to one that can.",
                         file_.string(), error.what());
    }
}

} // namespace kernelpad
