#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/ui/loader/load_dialog.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpressionValidator>

namespace kernelpad::ui {
namespace {

std::string chosen(const QComboBox* box)
{
    return box->currentData().toString().toStdString();
}

} // namespace

LoadDialog::LoadDialog(Notebook notebook, std::filesystem::path folder, std::string file,
                       const std::string& target, Scratch& scratch, QWidget* parent)
    : QDialog(parent), notebook_(std::move(notebook)), folder_(std::move(folder)),
      file_(std::move(file)), reader_(scratch), preview_(new PlotPanel)
{
    setWindowTitle(tr("Load %1").arg(qt(std::filesystem::path(file_).filename().string())));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    load_ = buttons->addButton(tr("Load"), QDialogButtonBox::AcceptRole);
    load_->setObjectName("load");
    load_->setProperty("role", "primary");
    load_->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    QLayout* side = columnLayout({{makeForm(target), 1}, buttons}, {.margins = {14, 14, 14, 14}});
    setLayout(rowLayout({side, {preview_, 1}}, tight));
    preview_->setEmptyText(tr("The preview shows here once the file has been read."));
    resize(900, 480);

    pause_.setSingleShot(true);
    pause_.callOnTimeout(this, &LoadDialog::read);
    takeTargetType();
    read();
}

QComboBox* LoadDialog::addChoice(const QString& name, const QString& label,
                                 const std::vector<std::pair<QString, QString>>& choices)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const auto& [text, value] : choices)
        box->addItem(text, value);
    form_->addRow(label, box);
    connect(box, &QComboBox::activated, this, [this, box] {
        if (box == target_)
            takeTargetType();
        read();
    });
    return box;
}

QLineEdit* LoadDialog::addLine(const QString& name, const QString& label,
                               const QString& placeholder)
{
    auto* line = new QLineEdit;
    line->setObjectName(name);
    line->setPlaceholderText(placeholder);
    form_->addRow(label, line);
    connect(line, &QLineEdit::textEdited, this, [this] {
        load_->setEnabled(false);
        pause_.start(300);
    });
    return line;
}

QWidget* LoadDialog::makeForm(const std::string& target)
{
    auto* page = new QWidget;
    page->setFixedWidth(320);
    form_ = new QFormLayout(page);
    form_->setContentsMargins({});

    std::vector<std::pair<QString, QString>> targets;
    for (const ArrayDef& array : notebook_.arrays)
        targets.emplace_back(qt(array.name), qt(array.name));
    const std::string fresh = unusedName(notebook_, std::filesystem::path(file_).stem().string());
    targets.emplace_back(tr("%1 (a new array)").arg(qt(fresh)), qt(fresh));
    target_ = addChoice("target", tr("&Into"), targets);
    target_->setCurrentIndex(target_->findData(qt(target.empty() ? fresh : target)));

    std::vector<std::pair<QString, QString>> dtypes{{}};
    for (const DType dtype : allDTypes)
        dtypes.emplace_back(qt(dtypeName(dtype)), qt(dtypeName(dtype)));
    key_ = addChoice("key", tr("&Part"), {{tr("all of it"), {}}});
    dtype_ = addChoice("dtype", tr("&dtype"), dtypes);
    range_ = addChoice("range", tr("Con&vert"),
                       {{tr("nothing"), {}},
                        {tr("scale to the dtype's range"), "scale"},
                        {tr("clip to the dtype's range"), "clip"}});
    channels_ = addChoice(
        "channels", tr("C&hannels"),
        {{tr("the file's own"), {}}, {tr("grey"), "grey"}, {"RGB", "rgb"}, {"RGBA", "rgba"}});
    shape_ = addLine("shape", tr("&Shape"), tr("the file's own"));
    const QString found = tr("found from the table");
    delimiter_ = addChoice("delimiter", tr("De&limiter"),
                           {{found, {}},
                            {tr("comma"), ","},
                            {tr("semicolon"), ";"},
                            {tr("tab"), "tab"},
                            {tr("spaces"), "space"},
                            {tr("bar"), "|"}});
    decimal_ = addChoice("decimal", tr("Deci&mal mark"),
                         {{found, {}}, {tr("point"), "."}, {tr("comma"), ","}});
    header_ = addChoice("header", tr("&First row"),
                        {{found, {}}, {tr("a header"), "yes"}, {tr("values"), "no"}});
    offset_ = addLine("offset", tr("S&kip bytes"), {});
    offset_->setValidator(new QRegularExpressionValidator(QRegularExpression("\\d{0,18}"), this));

    form_->setRowVisible(key_, false);
    showOptions(io::optionsByName(file_));

    status_ = makeWrappedLabel();
    remarks_ = makeWrappedLabel({}, "warning");
    status_->setObjectName("status");
    for (QLabel* label : {status_, remarks_}) {
        label->setContentsMargins(0, 6, 0, 0);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        form_->addRow(label);
    }
    return page;
}

void LoadDialog::showOptions(const io::FormatOptions& options)
{
    dtype_->setItemText(0,
                        options.needsDType ? tr("choose the file's type") : tr("the file's own"));
    offset_->setPlaceholderText(options.needsDType ? "0" : tr("0 reads it as raw bytes"));
    form_->setRowVisible(channels_, options.channels);
    for (QComboBox* box : {delimiter_, decimal_, header_})
        form_->setRowVisible(box, options.table);
    form_->setRowVisible(offset_, options.offset);
}

/// A kernel that takes the array goes on getting the type that it expects.
void LoadDialog::takeTargetType()
{
    const ArrayDef* array = findNamed(notebook_.arrays, chosen(target_));
    const std::optional<DType> dtype = array ? array->dtype : std::nullopt;
    dtype_->setCurrentIndex(dtype ? dtype_->findData(qt(dtypeName(*dtype))) : 0);
}

ArrayDef LoadDialog::chosenArray() const
{
    const ArrayDef* existing = findNamed(notebook_.arrays, chosen(target_));
    ArrayDef array = existing ? *existing : ArrayDef{.name = chosen(target_)};
    giveFile(array, file_);
    array.key = chosen(key_);
    array.dtype = chosen(dtype_).empty() ? std::nullopt : std::optional(parseDType(chosen(dtype_)));
    array.delimiter = chosen(delimiter_);
    array.decimal = chosen(decimal_);
    if (!chosen(header_).empty())
        array.header = chosen(header_) == "yes";
    for (const QComboBox* box : {channels_, range_})
        if (!chosen(box).empty())
            array.convert.push_back(chosen(box));
    if (!offset_->text().isEmpty())
        array.offset = offset_->text().toLongLong();
    if (!shape_->text().trimmed().isEmpty()) {
        array.shape = splitList(shape_->text().toStdString());
        array.reshape = true;
    }
    return array;
}

void LoadDialog::read()
{
    pause_.stop();
    load_->setEnabled(false);
    setRole(status_, "muted");
    ArrayDef array = chosenArray();
    status_->setText(tr("Reading…"));
    array.pad = 0;
    if (array.keepsFileShape())
        array.shape.reset(); // it names the notebook's parameters
    const auto onEnd = [this](const Ending& ending) {
        if (ending.kind != Ending::Kind::Answered)
            showResult({.error = "Reading the file failed with " + ending.cause + "."});
        else if (const auto* failure = std::get_if<Failure>(&ending.answer))
            showResult({.error = failure->message});
        else {
            showOptions(std::get<ReadResult>(ending.answer).options);
            showResult(std::get<ReadResult>(ending.answer));
        }
    };
    reader_.send(ReadRequest{array, folder_}, {.onEnd = onEnd});
}

void LoadDialog::showResult(const ReadResult& result)
{
    const QVariant key = key_->currentData();
    while (key_->count() > 1)
        key_->removeItem(1);
    for (const std::string& name : result.keys)
        key_->addItem(qt(name), qt(name));
    key_->setCurrentIndex(std::max(key_->findData(key), 0));
    form_->setRowVisible(key_, result.keys.size() > 1);

    // An archive's members can't be read as one, so start with the first.
    if (result.options.needsKey && result.keys.size() > 1 && key_->currentIndex() == 0) {
        key_->setCurrentIndex(1);
        return read();
    }

    input_ = result.input;
    load_->setEnabled(input_.has_value());
    const bool lacksDType = result.options.needsDType && chosen(dtype_).empty();
    setRole(status_, input_ ? "" : lacksDType ? "muted" : "error");
    if (input_) {
        const Array& array = input_->array;
        status_->setText(
            qt(formatArrayType(array.dtype(), array.shape()) + " (" + input_->description + ")"));
        preview_->setItems({{.name = qt(chosen(target_)),
                             .before = array,
                             .beforeSummary = input_->summary,
                             .columnNames = input_->columnNames}});
    } else {
        status_->setText(lacksDType ? tr("A raw file doesn't say what it holds. Choose its dtype.")
                                    : qt(result.error));
        preview_->setItems({});
    }
    remarks_->setText(input_ ? toList(input_->warnings).join('\n') : QString());
}

} // namespace kernelpad::ui
