#include <kernelpad/model/basics/text.h>
#include <kernelpad/ui/host/export_dialog.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QButtonGroup>
#include <QDesktopServices>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QThread>

namespace kernelpad::ui {

QString whyNoProgram(const Session& session)
{
    const std::optional<Attempt>& inspection = session.state().inspection;
    if (!session.device() && !session.isSearching())
        return ExportDialog::tr("The program follows from building the kernels, and there is no "
                                "device to build for. The Devices page says what to install.");
    if (!inspection)
        return ExportDialog::tr("The program is ready as soon as the kernels have been built.");
    const std::vector<Problem>& errors = inspection->outcome.report.errors;
    if (errors.empty())
        return {};
    return ExportDialog::tr("There is no program until the notebook's error is mended. %1")
        .arg(qt(describe(errors.front(), inspection->notebook)).section('\n', 0, 0));
}

ExportDialog::ExportDialog(const Document& document, const Session& session, host::Target target,
                           QWidget* parent)
    : QDialog(parent), document_(document), session_(session), form_(new QWidget),
      targets_(new QButtonGroup(this)), folder_(new QLineEdit), message_(makeParagraph())
{
    setWindowTitle(tr("Export Program"));
    auto* grid = new QGridLayout(form_);
    grid->setContentsMargins({});
    grid->setColumnStretch(1, 1);
    const std::tuple<host::Target, QString, QString> kinds[] = {
        {host::Target::Python, tr("&Python"), tr("main.py, on PyOpenCL and NumPy")},
        {host::Target::Jupyter, tr("&Jupyter notebook"),
         tr("notebook.ipynb, with a cell for each part")},
        {host::Target::Cpp, tr("&C++"), tr("main.cpp and CMakeLists.txt, on OpenCL-CLHPP")}};
    int row = 0;
    for (const auto& [kind, title, files] : kinds) {
        auto* button = new QRadioButton(title);
        button->setChecked(kind == target);
        button->setAccessibleDescription(files);
        targets_->addButton(button, static_cast<int>(kind));
        grid->addWidget(button, row, 0);
        grid->addWidget(makeLabel(files, "muted"), row++, 1, 1, 2);
    }
    auto* label = new QLabel(tr("&Folder"));
    label->setBuddy(folder_);
    folder_->setAccessibleName(tr("Folder"));
    folder_->setToolTip(tr("It is made if need be"));
    folder_->setText(suggestedFolder());
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    grid->setRowMinimumHeight(row++, 6);
    grid->addWidget(label, row++, 0);
    grid->addWidget(folder_, row, 0, 1, 2);
    grid->addWidget(browse, row, 2);

    message_->setMinimumSize(520, 4 * fontMetrics().lineSpacing());
    auto* buttons = new QDialogButtonBox;
    save_ = buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole);
    open_ = buttons->addButton(tr("&Open Folder"), QDialogButtonBox::ActionRole);
    close_ = buttons->addButton(QDialogButtonBox::Close);
    setRole(save_, "primary");
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addWidget(form_);
    layout->addWidget(message_, 1);
    layout->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &ExportDialog::reject);
    connect(open_, &QPushButton::clicked, this,
            [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(qt(folder().string()))); });
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString chosen = QFileDialog::getExistingDirectory(
            this, tr("Export To"), qt(folder().parent_path().string()));
        if (!chosen.isEmpty()) {
            folder_->setText(chosen);
            folder_->setModified(true);
        }
    });
    connect(targets_, &QButtonGroup::idClicked, this, [this] {
        if (!folder_->isModified())
            folder_->setText(suggestedFolder());
        startAfresh();
    });
    connect(folder_, &QLineEdit::textChanged, this, &ExportDialog::startAfresh);
    connect(&session, &Session::stateChanged, this, [this] {
        if (!saving_ && !open_->isVisible())
            startAfresh();
    });
    startAfresh();
}

void ExportDialog::reject()
{
    if (!saving_)
        QDialog::reject();
}

host::Target ExportDialog::target() const
{
    return static_cast<host::Target>(targets_->checkedId());
}

std::filesystem::path ExportDialog::folder() const
{
    const QString text = folder_->text();
    return document_.folder() /
           (text.startsWith("~/") ? QDir::homePath() + text.sliced(1) : text).toStdString();
}

QString ExportDialog::suggestedFolder() const
{
    constexpr std::array endings{"-cpp", "-python", "-jupyter"}; // in the order of the targets
    const std::vector<std::string>& files = document_.notebook().program.files;
    const std::filesystem::path named = document_.path().empty() && !files.empty()
                                            ? std::filesystem::path(files.back())
                                            : document_.path();
    const std::string stem = named.empty() ? "program" : named.stem().string();
    return qt(
        (document_.folder() / (stem + endings.at(static_cast<std::size_t>(target())))).string());
}

void ExportDialog::startAfresh()
{
    mayReplace_ = false;
    open_->hide();
    const QString obstacle = whyNoProgram(session_);
    say(obstacle.isEmpty() ? tr("The program runs without Kernelpad on the same inputs, and "
                                "evaluates the notebook's checks.")
                           : obstacle,
        obstacle.isEmpty() ? "muted" : "warning");
    updateButton();
}

void ExportDialog::updateButton()
{
    const std::optional<Attempt>& inspection = session_.state().inspection;
    const bool ready = whyNoProgram(session_).isEmpty() && !session_.inspecting() &&
                       !inspection->since.program && inspection->notebook == document_.notebook();
    save_->setText(mayReplace_ ? tr("&Replace") : tr("Export"));
    save_->setEnabled(ready && !saving_ && !folder_->text().trimmed().isEmpty());
    // Enter, pressed twice, must not replace anything.
    (mayReplace_ || open_->isVisibleTo(this) ? close_ : save_)->setDefault(true);
    form_->setEnabled(!saving_);
}

void ExportDialog::save()
{
    const auto outcome = std::make_shared<Outcome>();
    QThread* thread = QThread::create([outcome, inspection = *session_.state().inspection,
                                       kind = target(), path = folder(), mayReplace = mayReplace_] {
        try {
            const std::vector<host::DataFile> files =
                host::exportFiles(inspection.notebook, inspection.outcome.report, kind);
            if (!mayReplace)
                outcome->atRisk = host::filesAtRisk(path, files);
            if (!outcome->atRisk.empty())
                return;
            host::saveFiles(path, files);
            outcome->written = namesOf(files);
        } catch (const Error& error) {
            outcome->error = describe(problemFrom(error, {}), inspection.notebook);
        } catch (const std::bad_alloc&) {
            outcome->error = "There is not enough free memory to write the notebook's arrays.";
        }
    });
    connect(thread, &QThread::finished, thread, &QObject::deleteLater);
    connect(thread, &QThread::finished, this, [this, outcome] { showOutcome(*outcome); });
    saving_ = true;
    say(tr("Writing…"), "muted");
    updateButton();
    thread->start();
}

void ExportDialog::showOutcome(const Outcome& outcome)
{
    saving_ = false;
    mayReplace_ = !outcome.atRisk.empty();
    open_->setVisible(!outcome.written.empty());
    if (mayReplace_)
        say(tr("The folder already holds %1, which no export left that way. Choose another folder, "
               "or replace what is there.")
                .arg(qt(joinWords(outcome.atRisk))),
            "warning");
    else if (outcome.written.empty())
        say(qt(outcome.error), "error");
    else
        say(tr("Wrote %1.\nTo run it in that folder: %2")
                .arg(qt(joinWords(outcome.written)), qt(host::commandToRun(target()))),
            "success");
    updateButton();
    close_->setFocus();
}

void ExportDialog::say(const QString& text, const char* role)
{
    message_->setText(text);
    setRole(message_, role);
}

} // namespace kernelpad::ui
