#include <kernelpad/model/basics/text.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/results/ask_bar.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>

namespace kernelpad::ui {
namespace {

/// The answers that are kept as plots: one for each of the two plots, and an earlier one.
constexpr std::size_t mostAnswerPlots = 3;

/// Changes whenever the answer to a question could.
auto stampOfValues(const AskRequest& request)
{
    std::vector<std::pair<std::string, const std::byte*>> stamp;
    for (const ArrayResult& array : request.arrays)
        for (const auto* values : {&array.before, &array.after})
            stamp.emplace_back(array.name, *values ? (*values)->array.bytes().data() : nullptr);
    for (const ParamResult& param : request.params)
        stamp.emplace_back(param.name + '=' + param.value, nullptr);
    return stamp;
}

AskRequest valuesOnShow(const Document& document, const Session& session)
{
    const NotebookState& state = session.state();
    const RunReport* inspected = state.inspection ? &state.inspection->outcome.report : nullptr;
    const RunReport* report = state.frame     ? state.frame.get()
                              : state.results ? &state.results->outcome.report
                                              : inspected;
    AskRequest request{.defines = document.notebook().program.defines};
    if (!report)
        return request;
    request.arrays = report->arrays;
    request.params = report->params;
    request.device = report->device.value_or(DeviceInfo());
    // A frame has only the arrays of the steps.
    if (state.frame && inspected)
        for (const ArrayResult& array : inspected->arrays)
            if (!findNamed(request.arrays, array.name))
                request.arrays.push_back(array);
    return request;
}

} // namespace

AskBar::AskBar(Document& document, Session& session, QWidget* beside)
    : document_(document), session_(session), worker_(session.scratch()), line_(new QLineEdit),
      answer_(makeParagraph())
{
    line_->setObjectName("ask");
    line_->setAccessibleName(tr("Ask"));
    line_->setPlaceholderText(tr("Ask: max(a), a - a.before, y vs x"));
    line_->setToolTip(tr("Any expression over the arrays gives its value or its plot (Ctrl+K). Up "
                         "and Down bring back earlier ones, and Escape clears the answer."));
    line_->installEventFilter(this);
    setFocusProxy(line_);
    answer_->setObjectName("answer");
    answer_->setMinimumWidth(1);
    answer_->setContentsMargins(5, 0, 0, 0);
    answer_->hide();
    setLayout(columnLayout({rowLayout({{line_, 1}, beside}, {.spacing = 3}), answer_},
                           {.margins = {6, 3, 6, 4}, .spacing = 3}));

    connect(line_, &QLineEdit::returnPressed, this, &AskBar::ask);
    for (const auto signal : {&Session::stateChanged, &Session::frameShown})
        connect(&session, signal, this, &AskBar::follow);
    connect(&document, &Document::replaced, this, &AskBar::forget);
}

std::vector<PlotItem> AskBar::plotItems() const
{
    return listOf(arrays_, [this](const AskResult& result) {
        PlotItem item{.name = qt(result.question),
                      .after = result.array->array,
                      .afterSummary = result.array->summary,
                      .stale = isStale_,
                      .origin = PlotItem::Origin::Answer};
        if (result.against) {
            item.after = item.after->reshaped({item.after->size()});
            item.against = {qt(result.name), qt(result.againstName),
                            result.against->reshaped(item.after->shape())};
        }
        return item;
    });
}

void AskBar::forget()
{
    worker_.stop();
    line_->clear();
    answer_->hide();
    question_.clear();
    asked_ = {};
    arrays_.clear();
    emit itemsChanged();
}

void AskBar::ask()
{
    // An earlier question may take minutes.
    if (worker_.isBusy())
        worker_.stop();
    question_ = trim(line_->text().toStdString());
    if (question_.empty())
        return forget();
    history_.removeAll(line_->text());
    history_ << line_->text();
    recalled_ = history_.size() - 1;
    isNew_ = true;
    send();
    QTimer::singleShot(300, this, [this] {
        if (isNew_ && worker_.isBusy())
            showOrHide(answer_, tr("Working it out… Escape stops that."), "muted");
    });
}

void AskBar::follow()
{
    if (question_.empty())
        return;
    const bool isStale = !session_.state().frame && resultsAreOutdated(session_.state());
    answer_->setEnabled(!isStale);
    if (std::exchange(isStale_, isStale) != isStale)
        emit itemsChanged();
    if (!worker_.isBusy() &&
        stampOfValues(valuesOnShow(document_, session_)) != stampOfValues(asked_))
        send();
}

void AskBar::send()
{
    asked_ = valuesOnShow(document_, session_);
    asked_.questions = {question_};
    for (const AskResult& earlier : arrays_)
        if (earlier.question != question_)
            asked_.questions.push_back(earlier.question);
    worker_.send(box(asked_), {.onEnd = std::bind_front(&AskBar::take, this)});
}

void AskBar::take(const Ending& ending)
{
    if (ending.kind == Ending::Kind::Stopped)
        return;
    if (const std::optional<Problem> failure = failureOf(ending, {.text = "The question"}, {}))
        return showOrHide(answer_, qt(failure->message), "error");
    const std::vector<AskResult>& results = unbox<AskReport>(ending.answer)->results;
    const AskResult& latest = results.front();
    const QString value = latest.array ? "" : qt("= " + latest.value);
    showOrHide(answer_,
               latest.error.empty() ? (value + "  " + qt(latest.warning)).trimmed()
                                    : qt(latest.error),
               !latest.error.empty()     ? "error"
               : !latest.warning.empty() ? "warning"
                                         : "heading");
    arrays_.clear();
    for (const AskResult& result : results)
        if (result.array && !findNamed(asked_.arrays, result.question) &&
            arrays_.size() < mostAnswerPlots)
            arrays_.push_back(result);
    emit itemsChanged();
    if (std::exchange(isNew_, false) && latest.array)
        emit plotWanted(qt(latest.question));
    follow();
}

bool AskBar::eventFilter(QObject* watched, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Escape) {
        forget();
        recalled_ = history_.size();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        recalled_ =
            std::clamp<qsizetype>(recalled_ + (key == Qt::Key_Up ? -1 : 1), 0, history_.size());
        line_->setText(history_.value(recalled_));
    } else {
        return QWidget::eventFilter(watched, event);
    }
    return true;
}

} // namespace kernelpad::ui
