#pragma once

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// Whether a change helped, and how near the device's limits the kernels are.
class SpeedPanel : public QWidget {
    Q_OBJECT

public:
    SpeedPanel(Document& document, Session& session);
};

} // namespace kernelpad::ui
