#include "verb.h"

#include <kernelpad/io/scan.h>
#include <kernelpad/model/basics/text.h>

#include <CLI/CLI.hpp>

#include <cmath>

namespace kernelpad::cli {
namespace {

/// Throws if the command line ends where a verb has to follow.
void requireVerb(const CLI::App& parser)
{
    std::vector<std::string> names;
    for (const CLI::App* verb : parser.get_subcommands({}))
        names.push_back(verb->get_name());
    if (!parser.get_subcommands().empty())
        requireVerb(*parser.get_subcommands().front());
    else if (!names.empty())
        throw CLI::RequiredError("A verb (" + joinWords(names, "or") + ")");
}

} // namespace

Verb& Verb::add(const std::string& name, const std::string& help)
{
    parser_.require_subcommand(0, 1);
    CLI::App& verb = *parser_.add_subcommand(name, help);
    verb.add_flag("--json")->description("Print one JSON object");
    return verbs_.emplace_back(verb, result_);
}

void Verb::setAction(std::function<void(Result&)> action)
{
    parser_.callback([action = std::move(action), &result = result_] { action(result); });
}

void Verb::argument(const std::string& name, std::string& value, const std::string& help)
{
    parser_.add_option(name, value, help)->required();
}

void Verb::arguments(const std::string& name, std::vector<std::string>& values,
                     const std::string& help)
{
    parser_.add_option(name, values, help);
}

void Verb::toggle(const std::string& name, bool& value, const std::string& help)
{
    parser_.add_flag(name, value, help);
}

void Verb::text(const std::string& name, std::string& value, const std::string& form,
                const std::string& help)
{
    parser_.add_option(name, value, help)->type_name(form);
}

void Verb::texts(const std::string& name, std::vector<std::string>& values, const std::string& form,
                 const std::string& help)
{
    parser_.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

// The parser's own conversion takes 010 for eight, and a number too large for the largest.
void Verb::count(const std::string& name, std::size_t& value, const std::string& form,
                 const std::string& help)
{
    const auto take = [name, &value](const std::string& text) {
        const auto number = io::parseExactly<std::size_t>(text);
        if (!number)
            throw CLI::ValidationError(name + " takes a whole number from 0 up, not '" + text +
                                       "'");
        value = *number;
    };
    parser_.add_option_function<std::string>(name, take, help)->type_name(form);
}

void Verb::seconds(const std::string& name, double& value, const std::string& help)
{
    const auto take = [name, &value](const std::string& text) {
        constexpr double aWeek = 604800;
        value = io::parseExactly<double>(text).value_or(0);
        if (std::isnan(value) || value < 0.001 || value > aWeek)
            throw CLI::ValidationError(name + " takes seconds, from 0.001 to a week, not '" + text +
                                       "'");
    };
    parser_.add_option_function<std::string>(name, take, help)->type_name("SECONDS");
}

void Verb::device(std::string& selector)
{
    text("--device", selector, "DEVICE", "1:0, gpu, or part of a name");
}

int runProgram(int argc, char** argv, const std::function<void(Verb&)>& addVerbs)
{
    CLI::App parser("Run OpenCL kernels without host code.", "kernelpad-cli");
    parser.set_version_flag("--version", "Kernelpad " KERNELPAD_VERSION);
    parser.footer("Exit codes: 0 all held, 1 the kernel or its launch is at fault,\n"
                  "2 bad usage or unreadable input, 3 no usable device or too little memory.");
    // Looked for by hand, since a usage error stops the parser before it gets there.
    char** end = std::find(argv, argv + argc, std::string_view("--"));
    Result result{.isJson = std::find(argv, end, std::string_view("--json")) != end};
    Verb program(parser, result);
    addVerbs(program);
    try {
        parser.parse(argc, argv);
        requireVerb(parser);
    } catch (const CLI::Success& request) {
        return parser.exit(request);
    } catch (const CLI::ParseError& error) {
        result.errors.emplace_back(ErrorKind::Usage, std::string(error.what()) + ". See --help.");
    } catch (const Error& error) {
        result.errors.push_back(error);
    } catch (const std::exception& error) {
        result.errors.emplace_back(ErrorKind::Input, error.what());
    }
    return finish(std::move(result));
}

} // namespace kernelpad::cli
