#include <kernelpad/measure/sqlite_file.h>
#include <kernelpad/measure/trial_cache.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/system/system.h>

#include <SQLiteCpp/VariadicBind.h>

namespace kernelpad {
namespace {

/// Change the number along with the table.
constexpr const char* trialFileName = "trials-1.sqlite";
constexpr const char* createTrials =
    "CREATE TABLE IF NOT EXISTS trials (key TEXT, family TEXT, record TEXT, UNIQUE (key, family));"
    "CREATE INDEX IF NOT EXISTS families ON trials (family)";
/// How long to wait for another process's lock. It is short, as the window is blocked meanwhile.
constexpr int trialPatienceMs = 2'000;

std::vector<std::string> selectRecords(const std::filesystem::path& file, const char* query,
                                       const std::string& argument)
{
    std::vector<std::string> records;
    try {
        // Writable where it can be, so that SQLite can undo what a killed writer left half done.
        const SQLite::Database database(file.string(), SQLite::OPEN_READWRITE, trialPatienceMs);
        SQLite::Statement rows(database, query);
        rows.bind(1, argument);
        while (rows.executeStep())
            records.push_back(rows.getColumn(0).getString());
    } catch (const SQLite::Exception&) {
        return {};
    }
    return records;
}

void changeTrials(const std::filesystem::path& file, const sqlite::Change& change)
{
    const auto prepareAndChange = [&](SQLite::Database& database) {
        database.exec(createTrials);
        change(database);
    };
    try {
        sqlite::commit(file, trialPatienceMs, prepareAndChange,
                       [&] { sqlite::startAfresh(file, trialPatienceMs); });
    } catch (const SQLite::Exception& error) {
        throw inputError("The trials can't be kept in '{}': {}. Check that the folder can be "
                         "written to, or set XDG_CACHE_HOME to one that can.",
                         file.string(), error.what());
    }
}

std::int64_t bytesInUse(SQLite::Database& database)
{
    const auto pragma = [&](const std::string& name) {
        return database.execAndGet("PRAGMA " + name).getInt64();
    };
    return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
}

} // namespace

std::filesystem::path TrialCache::userFile()
{
    const std::filesystem::path cache = userCacheFolder();
    return cache.empty() ? cache : cache / "kernelpad" / trialFileName;
}

std::optional<std::string> TrialCache::find(const std::string& key) const
{
    const std::vector<std::string> records =
        selectRecords(file_, "SELECT record FROM trials WHERE key = ? ORDER BY rowid", key);
    return records.empty() ? std::nullopt : std::optional(records.back());
}

std::vector<std::string> TrialCache::list(const std::string& family) const
{
    return selectRecords(file_, "SELECT record FROM trials WHERE family = ?", family);
}

void TrialCache::store(const std::string& key, const std::string& family,
                       const std::string& record) const
{
    changeTrials(file_, [&](SQLite::Database& database) {
        // Room is made first, as SQLite uses freed pages again and never shrinks the file.
        while (bytesInUse(database) + std::ssize(record) > mostBytes_)
            if (database.exec("DELETE FROM trials WHERE rowid IN "
                              "(SELECT rowid FROM trials ORDER BY rowid LIMIT 16)") == 0)
                break;
        SQLite::Statement insert(database, "INSERT OR REPLACE INTO trials VALUES (?, ?, ?)");
        SQLite::bind(insert, key, family, record);
        insert.exec();
    });
}

void TrialCache::forget(const std::string& family) const
{
    changeTrials(file_, [&](SQLite::Database& database) {
        SQLite::Statement remove(
            database, "DELETE FROM trials WHERE key IN (SELECT key FROM trials WHERE family = ?)");
        remove.bind(1, family);
        remove.exec();
    });
}

} // namespace kernelpad
