#include <kernelpad/ui/window/main_window.h>
#include <kernelpad/ui/window/settings.h>

#include <QApplication>
#include <QCommandLineParser>
#include <QMessageBox>

int main(int argc, char** argv)
{
    using namespace kernelpad::ui;
    QApplication application(argc, argv);
    QApplication::setApplicationName("Kernelpad");
    QApplication::setDesktopFileName("kernelpad");
    QApplication::setApplicationVersion(KERNELPAD_VERSION);

    QCommandLineParser arguments;
    arguments.setApplicationDescription("A notebook for learning and trying out OpenCL.");
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.addPositionalArgument("file", "A notebook, a lesson, a .cl file or an array file.",
                                    "[FILE]");
    arguments.process(application);

    applyTheme(application, Settings().theme());
    try {
        MainWindow window(arguments.positionalArguments().value(0));
        window.show();
        return QApplication::exec();
    } catch (const std::runtime_error& error) {
        QMessageBox box(QMessageBox::Critical, "Kernelpad", error.what());
        box.setTextFormat(Qt::PlainText);
        box.exec();
        return 2;
    }
}
