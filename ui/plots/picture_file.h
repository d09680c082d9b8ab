#pragma once

#include <QString>

class QImage;
class QWidget;

namespace kernelpad::ui {

class PlotCanvas;

/// Writes PDF if `path` ends in .pdf, and PNG otherwise. If that fails it throws an Input error,
/// and an older file of that name is left whole.
void writePicture(PlotCanvas& canvas, const QString& path);

/// The same for a picture at hand. Any thread may call it.
void writePng(const QImage& picture, const QString& path);

/// Asks the user where to write a picture; empty if they cancel.
QString askForPicturePath(QWidget* parent, const QString& arrayName);

} // namespace kernelpad::ui
