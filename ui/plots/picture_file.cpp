#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ui/plots/picture_file.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/theme/blocks.h>

#include <QSaveFile>

namespace kernelpad::ui {

void writePicture(PlotCanvas& canvas, const QString& path)
{
    QSaveFile file(path);
    bool written = file.open(QIODevice::WriteOnly);
    if (written && path.endsWith(".pdf", Qt::CaseInsensitive))
        canvas.writePdf(file);
    else if (written)
        written = canvas.picture().save(&file, "PNG");
    if (!written || !file.commit())
        throw inputError("The picture could not be written to '{}': {}. Try another folder.",
                         path.toStdString(), file.errorString().toStdString());
}

QString askForPicturePath(QWidget* parent, const QString& arrayName)
{
    return askWhereToSave(
        parent, QObject::tr("Export Picture"), arrayName,
        {QObject::tr("PNG picture (*.png)"), QObject::tr("PDF document (*.pdf)")});
}

} // namespace kernelpad::ui
