#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/scan.h>

namespace kernelpad {

MadeOperation makeScan(const OperationMaker& maker)
{
    const OperationLaunch& launch = maker.launch;
    const auto code = [&](const char* name) { return launch.option<std::string>(name); };
    const ScanOptions options{code("combine"), code("identity"), launch.option<bool>("exclusive"),
                              code("extra_code"), launch.dest().dtype};
    const auto scan = maker.compiled<ScanTemplate>(
        {options.combine, options.identity, options.extraCode, options.exclusive ? "exclusive" : "",
         std::string(dtypeName(launch.dest().dtype))},
        launch.src().dtype, options);
    return {std::make_shared<Scan>(scan, maker.queue(), launch.src().shape)};
}

} // namespace kernelpad
