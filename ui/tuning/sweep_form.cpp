#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/runner/sweep/sweep_defines.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/sweep_form.h>
#include <kernelpad/ui/tuning/taken_defines.h>

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

constexpr int tallest = 190;
/// If there are more #defines to offer, each source gets a submenu.
constexpr std::size_t mostListedDefines = 12;

/// A whole number with its halves and doubles, to start from.
std::vector<std::string> valuesAround(const std::string& value)
{
    const qlonglong number = qt(value).toInt();
    if (number <= 0)
        return {value};
    std::vector<std::string> values;
    for (const qlonglong quarters : {1, 2, 4, 8, 16})
        if (number * quarters % 4 == 0)
            values.push_back(std::to_string(number * quarters / 4));
    return values;
}

} // namespace

SweepForm::SweepForm(Document& document) : document_(document)
{
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    connect(&document, &Document::changed, this, &SweepForm::refresh);
    rebuild();
    refresh();
}

void SweepForm::rebuild()
{
    lines_.clear();
    if (QWidget* old = takeWidget()) {
        old->hide();
        old->deleteLater(); // one of its buttons may be the cause
    }
    auto* body = new QWidget;
    auto* grid = new QGridLayout(body);
    grid->setContentsMargins(8, 6, 6, 6);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    for (const SweepAxis& axis : document_.whole().sweep.axes)
        addLine(grid, axis.name, true);
    if (lines_.empty()) {
        const QString hint = tr("With nothing here, Tune tries the sensible local sizes. Press + "
                                "to vary a parameter or a #define instead.");
        grid->addWidget(makeWrappedLabel(hint, "muted"), 0, 0, 1, 3);
    } else {
        addLine(grid, "where", false);
    }
    setWidget(body);
}

void SweepForm::addLine(QGridLayout* grid, const std::string& name, bool isAxis)
{
    const int row = 2 * static_cast<int>(lines_.size());
    const Line line = lines_.emplace_back(Line{name, new QLineEdit, makeWrappedLabel({}, "error")});
    line.text->setObjectName("sweep." + qt(name));
    line.text->setAccessibleName(isAxis ? tr("Values of %1").arg(qt(name)) : tr("Condition"));
    line.text->setToolTip(isAxis ? tr("The values to try, with commas between them")
                                 : tr("Only combinations for which this holds are tried, such as\n"
                                      "tile * tile <= device.max_work_group_size"));
    line.text->setPlaceholderText(isAxis ? "4, 8, 16" : tr("every combination"));
    line.text->setMaxLength(std::numeric_limits<int>::max());
    QLabel* label = makeLabel(qt(name), isAxis ? "heading" : "muted");
    label->setMaximumWidth(150);
    grid->addWidget(label, row, 0);
    grid->addWidget(line.text, row, 1);
    grid->addWidget(line.error, row + 1, 1, 1, 2);
    connect(line.text, &QLineEdit::textEdited, this, [=, this](const QString& text) {
        const auto change = [&](Notebook& notebook) {
            if (isAxis)
                findNamed(notebook.sweep.axes, name)->values = splitList(text.toStdString());
            else
                notebook.sweep.where = trim(text.toStdString());
        };
        document_.edit(tr("Change the Sweep"), change, line.text->objectName());
    });
    if (!isAxis)
        return;
    QToolButton* remove = makeIconButton("close", tr("Stop varying this"));
    remove->setAccessibleName(tr("Stop varying %1").arg(qt(name)));
    grid->addWidget(remove, row, 2);
    connect(remove, &QToolButton::clicked, this, [this, name] {
        document_.edit(tr("Stop Varying %1").arg(qt(name)), [&](Notebook& notebook) {
            std::erase_if(notebook.sweep.axes,
                          [&](const SweepAxis& axis) { return axis.name == name; });
            if (notebook.sweep.axes.empty())
                notebook.sweep = {};
        });
    });
}

void SweepForm::refresh()
{
    const SweepDef& sweep = document_.whole().sweep;
    std::vector<std::string> wanted = namesOf(sweep.axes);
    if (!wanted.empty())
        wanted.emplace_back("where");
    if (wanted != namesOf(lines_))
        rebuild();
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        const Line& line = lines_[i];
        const std::string typed = line.text->text().toStdString();
        const bool isAxis = i < sweep.axes.size();
        if (isAxis ? splitList(typed) != sweep.axes[i].values : trim(typed) != trim(sweep.where)) {
            line.text->setText(isAxis ? toList(sweep.axes[i].values).join(", ") : qt(sweep.where));
            line.text->setCursorPosition(0);
        }
        setRole(line.text, "");
        line.error->hide();
    }
    for (const Problem& problem : findSweepProblems(document_.whole()))
        showProblem(problem);
    fitHeight();
}

bool SweepForm::showProblem(const Problem& problem)
{
    const Line* line = findNamed(lines_, problem.place.field);
    if (!line || problem.place.section != Place::Section::Notebook)
        return false;
    setRole(line->text, "error");
    line->error->setText(qt(problem.message));
    line->error->show();
    fitHeight();
    return true;
}

void SweepForm::fillMenu(QMenu* menu)
{
    menu->clear();
    const Notebook& view = document_.notebook();
    std::set<std::string> offered{"where"};
    const auto offer = [&](const std::string& name, const QString& kind,
                           const std::vector<std::string>& values) {
        if (!findNamed(view.sweep.axes, name) && offered.insert(name).second)
            menu->addAction(plainCaption(qt(name)) + '\t' + kind, this,
                            [=, this] { addAxis(name, values); });
    };
    for (const Definition& param : view.params)
        offer(param.name, tr("parameter"), valuesAround(param.value));
    for (const Definition& define : view.program.defines)
        if (!findNamed(view.params, define.value))
            offer(define.name, tr("define"), valuesAround(define.value));
    for (const StepPath& path : stepsOfKind<KernelStep>(view)) {
        const std::size_t dimensions = findStepAs<KernelStep>(view, path)->global.size();
        for (std::size_t i = 0; i < std::min<std::size_t>(dimensions, 3); ++i)
            offer("local" + std::to_string(i), tr("local size"),
                  valuesAround(dimensions == 1 ? "64" : "8"));
    }
    offerSourceDefines(menu, offered);
    if (menu->isEmpty())
        menu->addAction(tr("Add a parameter to the notebook first"))->setEnabled(false);
}

void SweepForm::offerSourceDefines(QMenu* menu, const std::set<std::string>& taken)
{
    const Notebook& view = document_.notebook();
    std::vector<OfferedDefine> defines = offeredDefines(document_);
    std::erase_if(defines, [&](const OfferedDefine& define) {
        return taken.contains(define.name) || findNamed(view.sweep.axes, define.name) ||
               findNamed(view.program.defines, define.name) || findNamed(view.arrays, define.name);
    });
    if (!defines.empty() && !menu->isEmpty())
        menu->addSeparator();
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    std::map<std::string, QMenu*> menus;
    for (const OfferedDefine& define : defines) {
        const QString source = plainCaption(qt(define.source));
        QMenu*& holder = menus[define.source];
        if (!holder)
            holder = defines.size() > mostListedDefines
                         ? menu->addMenu(tr("#defines in %1").arg(source))
                         : menu;
        const QString kind = holder == menu ? tr("#define in %1").arg(source) : qt(define.value);
        holder->addAction(qt(define.name) + '\t' + kind, this, [=, this] { takeOver(define); });
    }
}

/// Makes a source's #define a parameter, and adds an axis for it. If #if branches give it several
/// values, only the compiler knows which holds. Then only the axis is added, and the sweep and
/// Apply take the define over.
void SweepForm::takeOver(const OfferedDefine& define)
{
    const QString label = tr("Vary %1").arg(qt(define.name));
    document_.undoStack().beginMacro(label);
    if (define.isCertain) {
        document_.edit(label, [&](Notebook& notebook) {
            notebook.params.push_back({define.name, define.value});
            adoptDefine(notebook, define.name);
        });
        guardDefine(document_, define.name, define.files);
    }
    addAxis(define.name, valuesAround(define.value));
    document_.undoStack().endMacro();
}

void SweepForm::addAxis(const std::string& name, const std::vector<std::string>& values)
{
    document_.edit(tr("Vary %1").arg(qt(name)), [&](Notebook& notebook) {
        notebook.sweep.axes.push_back({name, values});
    });
    QLineEdit* text = findNamed(lines_, name)->text;
    text->setFocus();
    text->selectAll();
}

void SweepForm::fitHeight()
{
    widget()->layout()->invalidate();
    const int wrapped = widget()->heightForWidth(width());
    setFixedHeight(std::min(wrapped > 0 ? wrapped : widget()->sizeHint().height(), tallest));
}

void SweepForm::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    fitHeight();
}

} // namespace kernelpad::ui
