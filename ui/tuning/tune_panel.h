#pragma once

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// Sweeps and variants: what to try, the results as they come, and the best.
class TunePanel : public QWidget {
    Q_OBJECT

public:
    TunePanel(Document& document, Session& session);

    /// The Tune button.
    void start();
};

} // namespace kernelpad::ui
