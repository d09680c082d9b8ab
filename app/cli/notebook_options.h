#pragma once

#include "connection.h"
#include "program_files.h"

namespace kernelpad::cli {

/// The flags that say how to read a table.
struct TableOptions {
    std::string delimiter;
    std::string decimal;
    std::string header;

    /// Throws a Usage error for anything but true, false, yes, no or nothing.
    std::optional<bool> hasHeader() const;
};

/// The flags that every verb which runs a notebook has.
struct NotebookOptions {
    ProgramOptions program;
    std::vector<std::string> set;
    std::vector<std::string> load;
    std::vector<std::string> keys;
    std::vector<std::string> convert;
    TableOptions table;
    std::string kernel;
    std::string global;
    std::string local;
    bool keepVariants = false; ///< leave them all in the notebook, and --variant to the verb
};

void addFlags(Verb& verb, NotebookOptions& options);
void addFlags(Verb& verb, TableOptions& options);

/// A request to run the notebook, with the flags applied. For .cl files it builds them and guesses
/// a step. If they don't build, the notebook has no step, and running it reports the build error.
RunRequest openNotebook(const NotebookOptions& options, Connection& connection, Result& result);

/// Likewise for the simulator, with the limits of the user's device. It warns of what was guessed.
SimulationRequest openSimulation(const NotebookOptions& options, Connection& connection,
                                 Result& result);

/// Warns of what was guessed, and of flags that had no effect.
void warnOfFlags(const Notebook& notebook, const NotebookOptions& options, const RunReport& report,
                 Result& result);

/// Likewise for a verb that has no report: .cl files are inspected for one.
void warnOfGuessedStep(RunRequest request, const NotebookOptions& options, Connection& connection,
                       Result& result);

/// The NAME of a flag's NAME=VALUE.
std::string_view assignedName(std::string_view text);

/// The two sides of a flag's NAME=VALUE. Throws a Usage error unless NAME is one of the arrays.
std::pair<std::string, std::string> arrayAssignment(std::string_view flag, const std::string& text,
                                                    const Notebook& notebook);

} // namespace kernelpad::cli
