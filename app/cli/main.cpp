#include "verbs.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>

#include <clocale>

namespace kernelpad::cli {
namespace {

struct Options {
    DevicesOptions devices;
    BuildOptions build;
    RunOptions run;
    ArrayOptions array;
};

/// A flag that can be repeated takes one value each time, so a FILE may follow it.
void addRepeatable(CLI::App& verb, const std::string& name, std::vector<std::string>& values,
                   const std::string& form, const std::string& help)
{
    verb.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

void addText(CLI::App& verb, const std::string& name, std::string& value, const std::string& form,
             const std::string& help)
{
    verb.add_option(name, value, help)->type_name(form);
}

void addFlags(CLI::App& verb, DevicesOptions& options)
{
    addText(verb, "--type", options.type, "TYPE", "cpu, gpu, accelerator or all");
    addText(verb, "--vendor", options.vendor, "TEXT", "Only vendors with this in their name");
    addText(verb, "--name", options.name, "TEXT", "Only devices with this in their name");
    addRepeatable(verb, "--exclude-vendor", options.excludeVendors, "TEXT", "Leave a vendor out");
    addRepeatable(verb, "--exclude-platform", options.excludePlatforms, "TEXT",
                  "Leave a platform out");
    addText(verb, "--order-by", options.orderBy, "PROPERTY",
            "Largest first within a type, such as max_compute_units");
    verb.add_flag("--properties", options.properties, "List every property");
}

void addFlags(CLI::App& verb, BuildOptions& options)
{
    constexpr double aWeek = 604800;
    verb.add_option("FILE", options.files, "A notebook, or .cl files");
    addText(verb, "--device", options.device, "DEVICE", "1:0, gpu, or part of a name");
    addText(verb, "--options", options.options, "TEXT", "For the compiler, such as \"-D N=4\"");
    verb.add_option("--timeout", options.timeout, "Give up after this long")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.001, aWeek).description(""));
}

void addTableFlags(CLI::App& verb, std::string& delimiter, std::string& decimal)
{
    addText(verb, "--delimiter", delimiter, "TEXT", "Between a table's cells: , ; | tab or space");
    addText(verb, "--decimal", decimal, "MARK", "A table's decimal mark: . or ,");
}

void addFlags(CLI::App& verb, RunOptions& options)
{
    addFlags(verb, options.build);
    addRepeatable(verb, "--set", options.set, "NAME=VALUE", "Change a parameter");
    addRepeatable(verb, "--load", options.load, "NAME=PATH", "Give an array this file");
    addRepeatable(verb, "--key", options.keys, "NAME=KEY",
                  "The npz member or table column to load");
    addTableFlags(verb, options.delimiter, options.decimal);
    addRepeatable(verb, "--save", options.save, "NAME=PATH", "Save a result: npy, npz, csv or png");
    addText(verb, "--kernel", options.kernel, "NAME", "For .cl files: the kernel, else the first");
    addText(verb, "--global", options.global, "64,64", "For .cl files: the global size");
    addText(verb, "--local", options.local, "8,8", "For .cl files: the local size");
}

void addFlags(CLI::App& verb, ArrayOptions& options)
{
    verb.add_option("FILE", options.file, "npy, npz, a table, a picture or raw bytes")->required();
    addText(verb, "--key", options.key, "NAME", "An npz member or a table column");
    addText(verb, "--dtype", options.dtype, "TYPE", "Convert to this; a raw file's own type");
    addText(verb, "--shape", options.shape, "3,4", "Reshape to this");
    verb.add_option("--offset", options.offset, "Skip this much of a raw file")
        ->type_name("BYTES")
        ->check(CLI::NonNegativeNumber.description(""));
    addTableFlags(verb, options.delimiter, options.decimal);
    addText(verb, "--save", options.save, "PATH", "Save it as npy, npz, csv or png");
}

template <typename VerbOptions>
CLI::App& addVerb(CLI::App& program, const std::string& name, const std::string& help,
                  VerbOptions& options, void (*carryOut)(const VerbOptions&, Result&),
                  Result& result)
{
    CLI::App& verb = *program.add_subcommand(name, help);
    addFlags(verb, options);
    verb.add_flag("--json")->description("Print one JSON object");
    verb.callback([&options, carryOut, &result] { carryOut(options, result); });
    return verb;
}

int main(int argc, char** argv)
{
    CLI::App program("Run OpenCL kernels without host code.", "kernelpad-cli");
    program.set_version_flag("--version", "Kernelpad " KERNELPAD_VERSION);
    program.require_subcommand(0, 1);
    program.footer("Exit codes: 0 all held, 1 the kernel or its launch is at fault,\n"
                   "2 bad usage or unreadable input, 3 no usable device or too little memory.");
    Options options;
    Result result;
    addVerb(program, "devices", "List the OpenCL devices, best first", options.devices, listDevices,
            result);
    addVerb(program, "run", "Run a notebook or .cl files; without FILE, the hello notebook",
            options.run, run, result);
    addVerb(program, "build", "Compile, and list the kernels", options.build, build, result)
        .add_flag("--ptx", options.build.ptx, "On NVIDIA, print the assembly too");
    addVerb(program, "array", "Summarise or convert an array file", options.array, describeArray,
            result);

    try {
        program.parse(argc, argv);
        if (program.get_subcommands().empty())
            throw CLI::RequiredError("A verb (devices, run, build or array)");
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        result.errors.emplace_back(ErrorKind::Usage, std::string(error.what()) + ". See --help.");
    } catch (const Error& error) {
        result.errors.push_back(error);
    } catch (const std::exception& error) {
        result.errors.emplace_back(ErrorKind::Input, error.what());
    }
    // Looked for by hand, since a usage error stops the parser before it gets there.
    const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
    return finish(std::move(result), json);
}

} // namespace
} // namespace kernelpad::cli

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C"); // Qt has just taken the user's, in which 0.5 may be no number
    return kernelpad::cli::main(argc, argv);
}
