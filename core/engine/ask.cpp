#include <kernelpad/engine/ask.h>
#include <kernelpad/expr/tabulate.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/values/step_scope.h>

#include <QRegularExpression>

namespace kernelpad {
namespace {

/// A notebook with the run's parameters and shapes as plain numbers, so that no file is read again.
Notebook notebookAsRun(const AskRequest& request)
{
    Notebook notebook{.program = {.defines = request.defines}};
    for (const ParamResult& param : request.params)
        notebook.params.push_back({param.name, param.value});
    for (const ArrayResult& array : request.arrays)
        notebook.arrays.push_back({array.name, array.dtype, lengthsAsTexts(array.shape)});
    return notebook;
}

/// The names in a question: the numbers and the arrays of a run that has ended.
class AskScope : public StepScope {
public:
    AskScope(const Workspace& numbers, const std::vector<ArrayResult>& arrays)
        : StepScope(numbers), arrays_(arrays)
    {
    }

    const ArrayValues& valuesOf(const std::string& name, bool before) const
    {
        const ArrayResult& result = *findNamed(arrays_, name);
        if (!before && result.after)
            return *result.after;
        if (result.before)
            return *result.before;
        throw inputError("'{}' has no values {}.", name,
                         before ? "from before the steps" : "yet. Run the notebook first");
    }

    Array array(const std::string& name, bool before) const override
    {
        return valuesOf(name, before).array;
    }

    std::optional<Array> unwritten(const std::string& name) const override
    {
        return valuesOf(name, false).unwritten;
    }

private:
    const std::vector<ArrayResult>& arrays_;
};

/// Fills in the result of one question.
class Answerer {
public:
    Answerer(const AskScope& scope, ArrayFiles& files, AskResult& result)
        : scope_(scope), files_(files), result_(result)
    {
    }

    void answer()
    {
        static const QRegularExpression versus(R"(\s(vs\.?|against)\s)");
        const QStringList sides = QString::fromStdString(result_.question).split(versus);
        if (sides.size() > 2)
            throw inputError("One array can be plotted against one other, as in y vs x.");
        result_.name = trim(sides.front().toStdString());
        std::optional<ArrayValues> values = evaluate(result_.name);
        if (sides.size() == 2) {
            result_.againstName = trim(sides.back().toStdString());
            const std::optional<ArrayValues> others = evaluate(result_.againstName);
            requirePoints(values, result_.name);
            requirePoints(others, result_.againstName);
            if (values->array.size() != others->array.size())
                throw inputError("{} has {}, and {} has {}. Each point needs one of both.",
                                 result_.name, formatCount(values->array.size(), "element"),
                                 result_.againstName, formatCount(others->array.size()));
            result_.against = others->array;
        }
        result_.array = std::move(values);
    }

private:
    /// Nothing if it is one value, which then goes into the result.
    std::optional<ArrayValues> evaluate(const std::string& text)
    {
        const expr::Expression expression = expr::Expression::parse(text);
        if (const expr::Node& root = expression.root();
            root.kind == expr::Node::Kind::Name &&
            scope_.shape(root.name).value_or(Shape{1}) != Shape{1})
            if (const ArrayValues& own = scope_.valuesOf(root.name, root.before); !own.unwritten)
                return own;
        const expr::Tabulated found = expr::tabulate(expression, scope_, files_.maker());
        if (!found.unwrittenRead.empty())
            result_.warning = fmt::format("It reads {}, which no step wrote.", found.unwrittenRead);
        if (const auto* array = std::get_if<Array>(&found.result))
            return ArrayValues{files_.share(*array), summarize(*array)};
        result_.value = expr::formatValue(std::get<expr::Value>(found.result));
        return std::nullopt;
    }

    static void requirePoints(const std::optional<ArrayValues>& side, const std::string& name)
    {
        if (!side)
            throw inputError("{} is one number, and vs needs an array on both sides.", name);
        if (isComplex(side->array.dtype()))
            throw inputError("{0} is complex. For its plane, ask for imag({0}) vs real({0}).",
                             name);
    }

    const AskScope& scope_;
    ArrayFiles& files_;
    AskResult& result_;
};

} // namespace

AskReport answerQuestions(const AskRequest& request, ArrayFiles& files)
{
    const Notebook notebook = notebookAsRun(request);
    const Workspace numbers(notebook, {}, request.device);
    const AskScope scope(numbers, request.arrays);
    AskReport report;
    for (const std::string& question : request.questions) {
        AskResult& result = report.results.emplace_back(AskResult{question});
        try {
            Answerer(scope, files, result).answer();
        } catch (const Error& error) {
            result = {.question = question, .error = error.what()};
        }
    }
    return report;
}

} // namespace kernelpad
