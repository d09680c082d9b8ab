#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/protocol/drivers.h>

#include <QCoreApplication>
#include <QDir>

namespace kernelpad {
namespace {

constexpr auto vendorsVariable = "OCL_ICD_VENDORS";

QString libraryIn(const QString& icdFile)
{
    QFile file(icdFile);
    return file.open(QIODevice::ReadOnly) ? QString::fromLocal8Bit(file.readLine().trimmed())
                                          : QString();
}

void prepareForCarriedDriver(QProcessEnvironment& environment)
{
    if (const auto linker = carriedCopyOf(poclLinkerFolder))
        environment.insert("PATH",
                           linker->c_str() + (QDir::listSeparator() + environment.value("PATH")));
    for (const auto& [variable, value] : poclWithoutAvx512())
        environment.insert(variable, value);
}

} // namespace

std::vector<std::string> installedDrivers()
{
    QStringList libraries = qEnvironmentVariable(driverFilesVariable).split(QDir::listSeparator());
    const QDir standard(qEnvironmentVariable("OPENCL_VENDOR_PATH", systemDriverFolder));
    // The variable may name a folder, one .icd file, or a library.
    const QString chosen = qEnvironmentVariable(vendorsVariable);
    if (chosen.isEmpty() || QFileInfo(chosen).isDir())
        for (const QFileInfo& file : (chosen.isEmpty() ? standard : QDir(chosen))
                                         .entryInfoList({"*.icd"}, QDir::NoFilter, QDir::Unsorted))
            libraries << libraryIn(file.filePath());
    else if (chosen.endsWith(".icd"))
        libraries << libraryIn(chosen.contains('/') ? chosen : standard.filePath(chosen));
    else
        libraries << chosen;
    libraries.removeAll(QString());
    libraries.removeDuplicates();

    return listOf(libraries, &QString::toStdString);
}

std::string carriedDriver()
{
    return carriedCopyOf(poclLibrary).value_or("");
}

std::vector<std::pair<const char*, const char*>> poclWithoutAvx512()
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return {{"POCL_KERNELLIB_NAME", "avx2"}, {"POCL_LLVM_CPU_NAME", "haswell"}};
#endif
    return {};
}

std::string simulatorDriver()
{
    const QString chosen = qEnvironmentVariable(simulatorVariable);
    return (!chosen.isEmpty() ? QFileInfo(chosen).absoluteFilePath()
                              : QCoreApplication::applicationDirPath() + '/' +
                                    libraryFileName("kernelpad-simulator").c_str())
        .toStdString();
}

QProcessEnvironment environmentWith(const std::vector<std::string>& drivers, const QString& scratch)
{
    QStringList libraries;
    for (const std::string& driver : drivers)
        libraries << QString::fromStdString(driver);
    // One folder for each set, as its loader lists drivers in an order that depends on the folder.
    const QDir folder(QDir(scratch).filePath("drivers-" + QString::number(qHash(libraries))));
    folder.mkpath(".");
    for (qsizetype i = 0; i < libraries.size(); ++i) {
        QFile file(folder.filePath(QString::number(i) + ".icd"));
        if (file.size() == 0 && file.open(QIODevice::WriteOnly))
            file.write(libraries[i].toLocal8Bit() + '\n');
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // Older Khronos loaders, such as the one that comes with CUDA, add no slash before a file's
    // name.
    environment.insert(vendorsVariable, folder.path() + '/');
    environment.remove(driverFilesVariable);
    if (libraries.contains(QString::fromStdString(carriedDriver())))
        prepareForCarriedDriver(environment);
    const QString simulator = QString::fromStdString(simulatorDriver());
    environment.insert(simulatorVariable, simulator);
    // A notebook's Python may use PyOpenCL, whose cache needs binaries. The simulator has none.
    if (libraries.contains(simulator))
        environment.insert("PYOPENCL_NO_CACHE", "1");
    return environment;
}

} // namespace kernelpad
