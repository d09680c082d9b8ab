#pragma once

#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/session/notebook_state.h>
#include <kernelpad/ui/session/task.h>
#include <kernelpad/ui/tuning/trial_model.h>

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QPushButton;

namespace kernelpad {
class Sweep;
}

namespace kernelpad::ui {

class Session;
class SweepDisplay;
class SweepForm;

/// The Tune tab, for sweeps and variants: what to try, the results as they come, and the best.
class TunePanel : public QWidget {
    Q_OBJECT

public:
    TunePanel(Document& document, Session& session);
    ~TunePanel() override;

    /// Starts a sweep, as the Tune button does. A `fresh` one forgets the trials that are kept.
    void start(bool fresh = false);

    const SweepResult& result() const { return *result_; }
    bool isOutdated() const;

private:
    QWidget* makeHeader();
    QWidget* makeVerdict();
    void fillOptions(QMenu* menu);
    void exportTrials(const QString& filter, const QString& extension);
    void take(const SweepResult& result);
    void refresh();
    Notebook applied(const SweepTrial& trial) const;
    bool isInPlace(const SweepTrial& trial) const;
    void apply(std::size_t index);

    Document& document_;
    Session& session_;
    std::unique_ptr<Sweep> sweep_;
    SharedSweep result_ = std::make_shared<SweepResult>();
    Notebook swept_;
    std::vector<Basis> bases_;    ///< the sources as they were, and with each result applied
    std::vector<Notebook> forms_; ///< the whole notebook as it was, and with each result applied
    Task task_;
    bool waitsForDevices_ = false;
    bool startsAfresh_ = false;
    QString failure_;

    SweepForm* form_;
    QLineEdit* budget_ = nullptr;
    QLineEdit* timeout_ = nullptr;
    QWidget* verdict_ = nullptr;
    QLabel* best_ = nullptr;
    QLabel* gain_ = nullptr;
    QLabel* warnings_ = nullptr;
    QPushButton* apply_ = nullptr;
    SweepDisplay* display_;
    QLabel* empty_;
};

} // namespace kernelpad::ui
