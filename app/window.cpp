#include <kernelpad/model/system/system.h>
#include <kernelpad/ui/window/main_window.h>
#include <kernelpad/ui/window/settings.h>

#include <QApplication>
#include <QCommandLineParser>
#include <QFile>
#include <QMessageBox>

#include <cstdio>

namespace {

/// Prints the help or the version and exits, if either is asked for.
QString fileToOpen()
{
    QCommandLineParser arguments;
    arguments.setApplicationDescription("A notebook for learning and trying out OpenCL. Without a "
                                        "display, use kernelpad-cli.");
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.addPositionalArgument("file", "A notebook, a lesson, a .cl file or an array file.",
                                    "[FILE]");
    arguments.process(QCoreApplication::arguments());
    return arguments.positionalArguments().value(0);
}

bool needsNoWindow(std::string_view argument)
{
    return argument == "-h" || argument == "-v" || argument.starts_with("--help") ||
           argument == "--version";
}

QString whyThereIsNoDisplay()
{
    QStringList tried;
    for (const char* variable : {"QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"})
        if (!qEnvironmentVariableIsEmpty(variable))
            tried << variable + ('=' + qEnvironmentVariable(variable));
    return tried.isEmpty() ? "there is no display. Neither WAYLAND_DISPLAY nor DISPLAY is set."
                           : "the display can't be opened, with " + tried.join(" and ") + '.';
}

/// Qt aborts if it finds no display. While this lives, the program says why and exits instead.
class DisplayWatch {
public:
    DisplayWatch() { qInstallMessageHandler(take); }
    DisplayWatch(const DisplayWatch&) = delete;
    DisplayWatch& operator=(const DisplayWatch&) = delete;
    ~DisplayWatch()
    {
        qInstallMessageHandler(nullptr);
        for (const QString& message : messages())
            std::fprintf(stderr, "%s\n", qPrintable(message));
    }

private:
    static QStringList& messages()
    {
        static QStringList all;
        return all;
    }

    static void take(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
    {
        if (type != QtFatalMsg) {
            messages() << message;
            return;
        }
        std::fprintf(stderr,
                     "Kernelpad can't open its window: %s\nStart it on a desktop, or log in with "
                     "ssh -X. kernelpad-cli does the same work without a window.\n",
                     qPrintable(whyThereIsNoDisplay()));
        for (const QString& said : messages())
            std::fprintf(stderr, "  Qt said: %s\n", qPrintable(said));
        std::_Exit(2);
    }
};

void useCarriedFontsIfThereAreNone()
{
    constexpr auto settings = "/etc/fonts/fonts.conf";
    if (const auto copy = kernelpad::carriedCopyOf(settings);
        copy && !QFile::exists(settings) && qEnvironmentVariableIsEmpty("FONTCONFIG_FILE"))
        qputenv("FONTCONFIG_FILE", copy->c_str());
}

} // namespace

int main(int argc, char** argv)
{
    using namespace kernelpad::ui;
    QApplication::setApplicationName("Kernelpad");
    QApplication::setDesktopFileName("kernelpad");
    QApplication::setApplicationVersion(KERNELPAD_VERSION);
    if (std::any_of(argv + 1, argv + argc, needsNoWindow)) {
        const QCoreApplication withoutDisplay(argc, argv);
        fileToOpen(); // prints, and exits
    }

    useCarriedFontsIfThereAreNone();
    std::optional<DisplayWatch> watch(std::in_place);
    QApplication application(argc, argv);
    watch.reset();

    const QString file = fileToOpen();
    applyTheme(application, Settings().theme());
    try {
        MainWindow window(file);
        window.show();
        return QApplication::exec();
    } catch (const std::runtime_error& error) {
        QMessageBox box(QMessageBox::Critical, "Kernelpad", error.what());
        box.setTextFormat(Qt::PlainText);
        box.exec();
        return 2;
    }
}
