#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/processes.h>
#include <kernelpad/ui/capture/capture_dialog.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTreeWidget>

namespace kernelpad::ui {
namespace {

enum Column { Kernel, Launch, Time, Total, Remark };

constexpr int mostOutputLines = 1000;
constexpr qsizetype mostOutputAtOnce = 20'000;

/// A row whose columns of figures sort by their numbers, and not by their text.
class LaunchRow : public QTreeWidgetItem {
public:
    using QTreeWidgetItem::QTreeWidgetItem;

    bool operator<(const QTreeWidgetItem& other) const override
    {
        const int column = treeWidget()->sortColumn();
        return column == Kernel || column == Remark
                   ? text(column) < other.text(column)
                   : data(column, Qt::UserRole).toDouble() <
                         other.data(column, Qt::UserRole).toDouble();
    }
};

QSpinBox* makeCount(const QString& name, int least, int value, const QString& suffix = {})
{
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(least, 999'999);
    box->setValue(value);
    box->setSuffix(suffix);
    return box;
}

} // namespace

CaptureDialog::CaptureDialog(const QString& folder, QWidget* parent)
    : QDialog(parent), command_(new QLineEdit), folder_(new QLineEdit), out_(new QLineEdit),
      kernel_(new QLineEdit), skip_(makeCount(tr("Launches to skip"), 0, 0)),
      count_(makeCount(tr("Launches to take"), 1, 1)),
      limit_(makeCount(tr("Limit of the disk"), 1, 4096, " MiB")), form_(makeForm(folder)),
      launches_(new QTreeWidget), output_(new QPlainTextEdit),
      message_(makeParagraph(tr("The program runs as it is. Each launch that is taken becomes a "
                                "notebook, with the program's own results as its checks."),
                             "muted"))
{
    setWindowTitle(tr("Capture"));
    launches_->setAccessibleName(tr("Captured launches"));
    launches_->setHeaderLabels(
        {tr("Kernel"), tr("Launch"), tr("Time"), tr("× launches"), tr("Run again")});
    launches_->headerItem()->setToolTip(Time, tr("Of this launch, when its notebook was run"));
    launches_->headerItem()->setToolTip(Total, tr("If all launches of the kernel take as long"));
    showAsTable(launches_, Remark);
    launches_->setFrameShape(QFrame::StyledPanel);
    launches_->setSortingEnabled(true);
    launches_->sortByColumn(Total, Qt::DescendingOrder);
    output_->setAccessibleName(tr("The program's output"));
    output_->setPlaceholderText(tr("What the program prints appears here."));
    output_->setReadOnly(true);
    output_->setFont(codeFont());
    output_->setMaximumBlockCount(mostOutputLines);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    start_ = buttons->addButton(tr("Capture"), QDialogButtonBox::ActionRole);
    open_ = buttons->addButton(tr("&Open"), QDialogButtonBox::ActionRole);
    start_->setObjectName("capture");
    setLayout(columnLayout({form_, {launches_, 3}, {output_, 1}, message_, buttons},
                           {.margins = {12, 12, 12, 12}, .spacing = 8}));
    resize(760, 600);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(start_, &QPushButton::clicked, this, &CaptureDialog::startOrStop);
    connect(open_, &QPushButton::clicked, this, &CaptureDialog::openChosen);
    connect(launches_, &QTreeWidget::itemDoubleClicked, this, &CaptureDialog::openChosen);
    connect(launches_, &QTreeWidget::currentItemChanged, this, &CaptureDialog::updateButtons);
    connect(command_, &QLineEdit::textChanged, this, [this] {
        launches_->setCurrentItem(nullptr);
        updateButtons();
    });
    connect(&process_, &QProcess::finished, this, &CaptureDialog::showOutcome);
    connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            showOutcome();
    });
    connect(&process_, &QProcess::readyReadStandardError, this, [this] {
        output_->moveCursor(QTextCursor::End);
        output_->insertPlainText(process_.readAllStandardError().right(mostOutputAtOnce));
    });
    updateButtons();
}

CaptureDialog::~CaptureDialog()
{
    process_.disconnect(this);
    process_.kill();
    process_.waitForFinished();
}

QWidget* CaptureDialog::makeForm(const QString& folder)
{
    command_->setPlaceholderText(tr("python3 main.py, or ./program with its arguments"));
    kernel_->setPlaceholderText(tr("all"));
    folder_->setText(folder);
    out_->setText("captured");
    out_->setToolTip(tr("Within the program's folder, unless it is a full path"));
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QFileInfo file(QFileDialog::getOpenFileName(this, tr("Program"), folder_->text()));
        if (!file.exists())
            return;
        folder_->setText(file.path());
        command_->setText((file.suffix() == "py" ? "python3 \"" : "\"./") + file.fileName() + '"');
    });

    auto* form = new QFormLayout;
    form->setContentsMargins({});
    const auto addRow = [form](const QString& text, QLineEdit* field, LayoutParts parts) {
        auto* label = new QLabel(text);
        label->setBuddy(field);
        field->setAccessibleName(QString(text).remove('&'));
        form->addRow(label, rowLayout(parts));
    };
    addRow(tr("&Program"), command_, {{command_, 1}, browse});
    addRow(tr("&Runs in"), folder_, {folder_});
    addRow(tr("&Kernel"), kernel_,
           {{kernel_, 1},
            makeLabel(tr("Skip")),
            skip_,
            makeLabel(tr("and take")),
            count_,
            makeLabel(tr("of each"))});
    addRow(tr("&Save in"), out_, {{out_, 1}, makeLabel(tr("at most")), limit_});
    QWidget* widget = widgetWith(form);
    const std::array<QWidget*, 8> order{command_, browse, folder_, kernel_,
                                        skip_,    count_, out_,    limit_};
    for (std::size_t i = 1; i < order.size(); ++i)
        setTabOrder(order.at(i - 1), order.at(i));
    return widget;
}

void CaptureDialog::startOrStop()
{
    if (process_.state() != QProcess::NotRunning) {
        // The first Stop ends only the program, and keeps the captured launches. A second ends all.
        std::exchange(isStopping_, true) ? process_.kill() : interrupt(process_.processId());
        return showOrHide(message_, tr("Stopping the program, and making the notebooks…"), "muted");
    }
    if (!QFileInfo(folder_->text()).isDir())
        return showOrHide(message_, tr("There is no folder %1 to run in.").arg(folder_->text()),
                          "error");
    QStringList words{"capture", "--json", "--out=" + out_->text().trimmed()};
    for (const auto& [flag, box] :
         {std::pair("--skip=", skip_), {"--count=", count_}, {"--limit=", limit_}})
        words << flag + QString::number(box->value());
    if (const QString kernel = kernel_->text().trimmed(); !kernel.isEmpty())
        words << "--kernel=" + kernel;

    isStopping_ = false;
    launches_->clear();
    output_->clear();
    showOrHide(message_, tr("The program is running. Its notebooks are made when it has ended."),
               "muted");
    process_.setWorkingDirectory(folder_->text());
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.start(QCoreApplication::applicationDirPath() + "/kernelpad-cli",
                   words << "--" << QProcess::splitCommand(command_->text()));
    updateButtons();
}

void CaptureDialog::addRow(const QJsonObject& capture)
{
    const auto launches = static_cast<std::size_t>(capture["launches"].toInteger());
    const auto number = static_cast<std::size_t>(capture["launch"].toInteger()) + 1;
    const double seconds = capture["ms"].toDouble() / 1e3;
    const QString note = capture["note"].toString(capture["reason"].toString());
    auto* row = new LaunchRow(QStringList{capture["kernel"].toString()});
    const auto put = [row](Column column, const std::string& text, double value) {
        row->setText(column, qt(text));
        row->setData(column, Qt::UserRole, value);
        row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    };
    if (capture.contains("file"))
        put(Launch, formatCount(number) + " of " + formatCount(launches),
            static_cast<double>(number));
    if (capture["ms"].isDouble())
        for (const auto& [column, time] :
             {std::pair(Time, seconds), {Total, seconds * static_cast<double>(launches)}})
            put(column, formatDuration(time), time);
    row->setText(Remark, capture.contains("reason") ? tr("Not captured. %1").arg(note)
                         : note.isEmpty()           ? tr("The same results")
                                                    : note);
    row->setToolTip(Remark, plainToolTip(row->text(Remark)));
    row->setData(Kernel, Qt::UserRole, capture["file"].toString());
    launches_->addTopLevelItem(row);
}

void CaptureDialog::showOutcome()
{
    const QJsonObject outcome = QJsonDocument::fromJson(process_.readAllStandardOutput()).object();
    for (const char* key : {"captures", "not_captured"})
        for (const QJsonValueRef entry : outcome[key].toArray())
            addRow(entry.toObject());
    launches_->setCurrentItem(launches_->topLevelItem(0));

    const int status = outcome["program_exit"].toInt();
    if (outcome["ok"].toBool()) {
        const auto count = static_cast<std::size_t>(outcome["captures"].toArray().size());
        showOrHide(
            message_,
            tr("%1 in %2. %3")
                .arg(qt(formatCount(count, "notebook")),
                     QDir(folder_->text()).filePath(out_->text().trimmed()),
                     status == 0 ? tr("Choose one to open.") : outcome["warnings"][0].toString()),
            status == 0 ? "success" : "warning");
        launches_->setFocus();
    } else {
        showOrHide(
            message_,
            outcome["error"].toObject()["message"].toString(
                isStopping_ ? tr("Stopped.") : tr("kernelpad-cli: %1").arg(process_.errorString())),
            "error");
    }
    updateButtons();
}

void CaptureDialog::updateButtons()
{
    const bool isRunning = process_.state() != QProcess::NotRunning;
    const QTreeWidgetItem* row = launches_->currentItem();
    form_->setEnabled(!isRunning);
    start_->setText(isRunning ? tr("Stop") : tr("Capture"));
    start_->setEnabled(isRunning || !command_->text().trimmed().isEmpty());
    open_->setEnabled(row && !row->data(Kernel, Qt::UserRole).toString().isEmpty());
    (open_->isEnabled() ? open_ : start_)->setDefault(true);
    setRole(open_, open_->isEnabled() ? "primary" : "");
    setRole(start_, open_->isEnabled() ? "" : "primary");
}

void CaptureDialog::openChosen()
{
    if (!open_->isEnabled())
        return;
    accept();
    emit notebookChosen(launches_->currentItem()->data(Kernel, Qt::UserRole).toString());
}

} // namespace kernelpad::ui
