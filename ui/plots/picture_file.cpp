#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ui/plots/picture_file.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/theme/blocks.h>

#include <QSaveFile>

namespace kernelpad::ui {
namespace {

void writeWhole(const QString& path, const std::function<bool(QIODevice&)>& write)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || !write(file) || !file.commit())
        throw inputError("The picture could not be written to '{}': {}. Try another folder.",
                         path.toStdString(), file.errorString().toStdString());
}

} // namespace

void writePicture(PlotCanvas& canvas, const QString& path)
{
    if (!path.endsWith(".pdf", Qt::CaseInsensitive))
        return writePng(canvas.picture(), path);
    writeWhole(path, [&](QIODevice& file) {
        canvas.writePdf(file);
        return true;
    });
}

void writePng(const QImage& picture, const QString& path)
{
    writeWhole(path, [&](QIODevice& file) { return picture.save(&file, "PNG"); });
}

QString askForPicturePath(QWidget* parent, const QString& arrayName)
{
    return askWhereToSave(
        parent, QObject::tr("Export Picture"), arrayName,
        {QObject::tr("PNG picture (*.png)"), QObject::tr("PDF document (*.pdf)")});
}

} // namespace kernelpad::ui
