#pragma once

#include "result.h"

// Each verb's flags as they were typed, and the function that carries it out.

namespace kernelpad::cli {

struct DevicesOptions {
    std::string type = "all";
    std::string vendor;
    std::string name;
    std::vector<std::string> excludeVendors;
    std::vector<std::string> excludePlatforms;
    std::string orderBy;
    bool properties = false;
};

void listDevices(const DevicesOptions& options, Result& result);

struct BuildOptions {
    std::vector<std::string> files;
    std::string device;
    std::string options;
    double timeout = 0;
    bool ptx = false;
};

void build(const BuildOptions& options, Result& result);

struct RunOptions {
    BuildOptions build;
    std::vector<std::string> set;
    std::vector<std::string> load;
    std::vector<std::string> keys;
    std::vector<std::string> save;
    std::string delimiter;
    std::string decimal;
    std::string kernel;
    std::string global;
    std::string local;
};

void run(const RunOptions& options, Result& result);

struct ArrayOptions {
    std::string file;
    std::string key;
    std::string dtype;
    std::string shape;
    std::size_t offset = 0;
    std::string delimiter;
    std::string decimal;
    std::string save;
};

void describeArray(const ArrayOptions& options, Result& result);

} // namespace kernelpad::cli
