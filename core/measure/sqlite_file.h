#pragma once

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <filesystem>
#include <functional>

// How the caches and the benchmark history write their files.

namespace kernelpad::sqlite {

using Change = std::function<void(SQLite::Database&)>;

/// SQLITE_ERROR is what a table with other columns gives.
inline bool meansDamage(const SQLite::Exception& error)
{
    const int code = error.getErrorCode();
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
}

inline void requireIntact(SQLite::Database& database)
{
    if (database.execAndGet("PRAGMA quick_check(1)").getString() != "ok")
        throw SQLite::Exception("it is damaged", SQLITE_CORRUPT);
}

/// Empties a damaged file. Unlike removing it, this respects the locks of other processes.
inline void startAfresh(const std::filesystem::path& file, int patienceMs)
{
    SQLite::Database database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                              patienceMs);
    sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_RESET_DATABASE, 1, nullptr);
    database.exec("VACUUM");
}

/// Makes the change in one transaction, and creates the file if need be. If the file is damaged, it
/// calls `clear` and tries once more. Throws an SQLite::Exception.
inline void commit(const std::filesystem::path& file, int patienceMs, const Change& change,
                   const std::function<void()>& clear)
{
    const auto attempt = [&] {
        // Closing the database rolls back whatever was not committed.
        SQLite::Database database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                  patienceMs);
        database.exec("BEGIN IMMEDIATE");
        change(database);
        database.exec("COMMIT");
    };
    std::error_code reportedByOpening;
    std::filesystem::create_directories(file.parent_path(), reportedByOpening);
    try {
        attempt();
    } catch (const SQLite::Exception& error) {
        if (!meansDamage(error))
            throw;
        clear();
        attempt();
    }
}

} // namespace kernelpad::sqlite
