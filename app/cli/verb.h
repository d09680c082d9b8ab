#pragma once

#include "result.h"

#include <functional>
#include <list>
#include <memory>

// NOLINTNEXTLINE(readability-identifier-naming): the parser's own name
namespace CLI {
class App;
}

namespace kernelpad::cli {

/// The program, or one of its verbs, while its flags are declared. It keeps the parser, which is
/// slow to compile, out of the verbs' files. A `form` is how the help spells the value:
/// "NAME=PATH".
class Verb {
public:
    Verb(CLI::App& parser, Result& result) : parser_(parser), result_(result) {}

    Verb& add(const std::string& name, const std::string& help);

    /// Has the verb carried out by this function, with the options that are returned.
    template <typename Options>
    Options& does(void (*carryOut)(const Options&, Result&))
    {
        const auto options = std::make_shared<Options>();
        setAction([options, carryOut](Result& result) { carryOut(*options, result); });
        return *options;
    }

    /// A value without a flag, which must be given.
    void argument(const std::string& name, std::string& value, const std::string& help);
    /// Any number of them.
    void arguments(const std::string& name, std::vector<std::string>& values,
                   const std::string& help);
    void toggle(const std::string& name, bool& value, const std::string& help);
    void text(const std::string& name, std::string& value, const std::string& form,
              const std::string& help);
    /// A flag that can be repeated, with one value each time, so that a FILE may follow it.
    void texts(const std::string& name, std::vector<std::string>& values, const std::string& form,
               const std::string& help);
    void count(const std::string& name, std::size_t& value, const std::string& form,
               const std::string& help);
    /// From a millisecond to a week.
    void seconds(const std::string& name, double& value, const std::string& help);
    void device(std::string& selector);

private:
    void setAction(std::function<void(Result&)> action);

    CLI::App& parser_;
    Result& result_;
    std::list<Verb> verbs_;
};

// Each is in the file of its name.
void addDevices(Verb& program);
void addRun(Verb& program);
void addBuild(Verb& program);
void addArray(Verb& program);
void addCheck(Verb& program);
void addDebug(Verb& program);
void addProfile(Verb& program);
void addTune(Verb& program);
void addBench(Verb& program);
void addCapture(Verb& program);
void addExport(Verb& program);
void addLesson(Verb& program);

/// Parses the command line and carries out its verb. Returns the exit code.
int runProgram(int argc, char** argv, const std::function<void(Verb&)>& addVerbs);

} // namespace kernelpad::cli
