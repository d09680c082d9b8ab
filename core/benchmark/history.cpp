#include <kernelpad/benchmark/history.h>
#include <kernelpad/benchmark/json.h>
#include <kernelpad/io/files.h>
#include <kernelpad/measure/sqlite_file.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;

constexpr int historyFormat = 1;
constexpr int patienceMs = 3'000; ///< with another process

std::string keyOf(const BenchDevice& device)
{
    return fmt::format("{}\n{}\n{}\n{}", device.name, device.platform, device.driver,
                       device.computeUnits);
}

/// Zero for a file that is still empty.
int checkedVersion(SQLite::Database& database)
{
    const int version = database.execAndGet("PRAGMA user_version").getInt();
    if (version > historyFormat)
        throw inputError("The benchmark history in '{}' has format {}, and needs a newer "
                         "Kernelpad. It is left as it is.",
                         database.getFilename(), version);
    return version;
}

/// Calls `take` with each run that meets the SQL condition, the latest first, until it returns
/// false. Returns what went wrong.
std::string read(const fs::path& file, const std::string& condition, const std::string& value,
                 const std::function<bool(BenchRun)>& take)
{
    if (std::error_code unreadable; !fs::exists(file, unreadable))
        return {};
    std::size_t damaged = 0;
    try {
        // Writable where it can be, so that SQLite can undo what a killed writer left half done.
        SQLite::Database database(file.string(), SQLite::OPEN_READWRITE, patienceMs);
        if (checkedVersion(database) == 0)
            return {};
        SQLite::Statement rows(database, "SELECT id, json FROM runs WHERE " + condition +
                                             " ORDER BY date DESC, id DESC");
        rows.bind(1, value);
        for (bool wanted = true; wanted && rows.executeStep();) {
            try {
                BenchRun run = parseBenchRuns(rows.getColumn(1).getString(), {}).front();
                run.id = rows.getColumn(0).getInt64();
                wanted = take(std::move(run));
            } catch (const Error&) {
                ++damaged;
            }
        }
    } catch (const SQLite::Exception& error) {
        return fmt::format(
            "The benchmark history in '{}' can't be read: {}.{}", file.string(), error.what(),
            sqlite::meansDamage(error) ? " The next run sets it aside and starts anew." : "");
    } catch (const Error& error) {
        return error.what();
    }
    return damaged == 0 ? ""
                        : fmt::format("The benchmark history in '{}' has {}, left out here.",
                                      file.string(), formatCount(damaged, "damaged run"));
}

void write(const fs::path& file, const sqlite::Change& change)
{
    const auto prepareAndChange = [&](SQLite::Database& database) {
        if (checkedVersion(database) == 0)
            database.exec(
                fmt::format("CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, kind "
                            "TEXT, device TEXT, date TEXT, json TEXT); PRAGMA user_version = {}",
                            historyFormat));
        sqlite::requireIntact(database);
        change(database);
    };
    try {
        sqlite::commit(file, patienceMs, prepareAndChange, [&] {
            std::error_code reportedByOpening;
            fs::rename(file, file.string() + ".damaged", reportedByOpening);
        });
    } catch (const SQLite::Exception& error) {
        throw inputError("The benchmark history in '{}' can't be written: {}. Check that "
                         "its folder can be written to, or set XDG_DATA_HOME to one that "
                         "can.",
                         file.string(), error.what());
    }
}

std::int64_t insert(SQLite::Database& database, const char* kind, const BenchRun& run)
{
    SQLite::Statement statement(database, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?)");
    SQLite::bind(statement, kind, keyOf(run.device), run.date, benchJsonText({&run, 1}));
    statement.exec();
    return database.getLastInsertRowid();
}

} // namespace

BenchHistory::BenchHistory() : file_(io::userDataFolder() / "benchmarks.sqlite") {}

BenchHistory::Listing BenchHistory::list() const
{
    Listing listing;
    listing.problem = read(file_, "kind = ?", "run", [&](BenchRun run) {
        listing.runs.push_back(std::move(run));
        return true;
    });
    return listing;
}

std::optional<Roofs> BenchHistory::roofs(const BenchDevice& device) const
{
    std::optional<Roofs> found;
    read(file_, "device = ?", keyOf(device), [&](const BenchRun& run) {
        found = roofsOf(run);
        return !found;
    });
    return found;
}

std::int64_t BenchHistory::add(const BenchRun& run) const
{
    std::int64_t id = 0;
    write(file_, [&](SQLite::Database& database) { id = insert(database, "run", run); });
    return id;
}

void BenchHistory::addRoofs(const BenchRun& run) const
{
    write(file_, [&](SQLite::Database& database) {
        SQLite::Statement old(database, "DELETE FROM runs WHERE kind = 'roofs' AND device = ?");
        old.bind(1, keyOf(run.device));
        old.exec();
        insert(database, "roofs", run);
    });
}

void BenchHistory::remove(std::int64_t id) const
{
    write(file_, [&](SQLite::Database& database) {
        database.exec(fmt::format("DELETE FROM runs WHERE id = {}", id));
    });
}

} // namespace kernelpad
