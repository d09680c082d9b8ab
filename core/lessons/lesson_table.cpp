#include <kernelpad/expr/expression.h>
#include <kernelpad/intercept/launch_record.h>
#include <kernelpad/lessons/lesson_table.h>
#include <kernelpad/lessons/prose.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/mentions.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

using namespace toml_reader;

/// The longest that any list in the table may be.
constexpr std::size_t maxEntries = 100;

const Entry& required(const Fields& fields, const Entry& table, std::string_view key)
{
    const Entry* entry = fields.find(key);
    if (!entry)
        fail(table.node->source(), fmt::format("'{}' needs the key '{}'.", table.name(), key));
    return *entry;
}

std::string oneOf(const Entry& entry, const std::string& name, std::string_view what,
                  const std::vector<std::string>& names)
{
    if (std::ranges::count(names, name) == 0)
        fail(entry.node->source(), fmt::format("there is no {} '{}'. The choices are: {}.", what,
                                               name, names.empty() ? "none" : joinWords(names)));
    return name;
}

/// Gives any error of `action` the entry's line.
void atEntry(const Entry& entry, const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        fail(entry.node->source(), error.what());
    }
}

/// Parsed at once, since a student would otherwise be the first to see its fault.
std::string validExpression(const Entry& entry)
{
    std::string text = entry.expression();
    atEntry(entry, [&] { expr::Expression::parse(text); });
    return text;
}

std::string readProse(const Entry& entry)
{
    std::string text = entry.text();
    atEntry(entry, [&] { splitProse(text); });
    return text;
}

double readNumber(const Entry& entry, double least)
{
    const double number = entry.node->is_number() ? entry.node->value_or(-1.0) : -1;
    if (!(number >= least && number <= 1e15))
        entry.mustBe(fmt::format("a number from {} up, without quotes", least));
    return number;
}

/// { from = 1, to = 256 }, with both ends.
std::vector<std::string> readRange(const Entry& table)
{
    constexpr std::int64_t most = 1024;
    const Fields fields(table, "a range", {"from", "to"});
    const std::int64_t first = required(fields, table, "from").count();
    const std::int64_t last = required(fields, table, "to").count();
    if (last < first || last - first >= most)
        table.mustBe(fmt::format("a range of 1 to {} values", most));
    std::vector<std::string> values;
    for (std::int64_t step = 0; step <= last - first; ++step)
        values.push_back(std::to_string(first + step));
    return values;
}

Goal readGoal(const Entry& table)
{
    const Fields fields(table, "a goal", {"title", "within", "points", "advice"});
    Goal goal{required(fields, table, "title").text(),
              readNumber(required(fields, table, "within"), 1)};
    fields.read("advice", goal.advice, &Entry::text);
    if (const Entry* points = fields.find("points"))
        goal.points = readNumber(*points, 0);
    return goal;
}

Effort readEffort(const Entry& table)
{
    const Fields fields(table, "a reference", {"spans", "traffic", "seconds"});
    Effort effort{.seconds = readNumber(required(fields, table, "seconds"), 0)};
    for (const auto& [key, figures] :
         {std::pair("spans", &effort.spans), {"traffic", &effort.traffic}})
        for (const Entry& entry : required(fields, table, key).entries())
            (*figures)[entry.name()] = readNumber(entry, 0);
    return effort;
}

std::string readId(const Entry& entry)
{
    std::string id = entry.text();
    if (id.empty() || id.size() > 64 || id.front() == '-' ||
        id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
        entry.mustBe("up to 64 small letters, digits and hyphens, such as \"prefix-sum\"");
    return id;
}

/// Reads the [lesson] table, whose names must be those of the notebook above it.
class Reader {
public:
    explicit Reader(Notebook notebook) : lesson_{.notebook = std::move(notebook)} {}

    Lesson read(const Entry& table)
    {
        const Fields fields(
            table, "a lesson",
            {"format",         "id",          "part",        "summary", "text",       "task",
             "look",           "alongside",   "hints",       "panels",  "diagram",    "solution",
             "solution_cells", "answer",      "comparisons", "inputs",  "may_change", "cases",
             "small_cases",    "allowed",     "where",       "advice",  "symptoms",   "limits",
             "mistakes",       "measured",    "span",        "traffic", "goals",      "reference",
             "points",         "kernel_time", "diagram_step"});
        lesson_.format = static_cast<int>(fields.find("format")->count());
        lesson_.id = lesson_.notebook.lesson = readId(required(fields, table, "id"));
        readAnswer(fields, table);
        readTexts(fields, table);
        readCases(fields, table);
        readRules(fields);
        return std::move(lesson_);
    }

private:
    void readAnswer(const Fields& fields, const Entry& table)
    {
        for (const Entry& entry : listed(fields, "answer")) {
            const std::string part = oneOf(entry, entry.text(), "part of an answer",
                                           {"source", "steps", "arrays", "python"});
            lesson_.isHost |= part == "python";
            lesson_.ownArrays |= part == "arrays";
            lesson_.ownSteps |= part == "steps" || part == "arrays";
        }
        const Notebook& notebook = lesson_.notebook;
        if (notebook.title.empty() || (notebook.steps.empty() && !lesson_.ownSteps) ||
            notebook.checks.empty())
            fail(table.node->source(), "the notebook above needs a title, a step and a check.");
        if ((lesson_.isHost ? notebook.python.source : notebook.program.source).empty() ||
            !notebook.program.files.empty())
            fail(table.node->source(),
                 fmt::format("the {} above must have the starter as its 'source', and no 'files'.",
                             lesson_.isHost ? "Python" : "program"));
        if (const Entry* reference = fields.find("reference")) {
            lesson_.reference = readEffort(*reference);
            return;
        }
        lesson_.solution.source = required(fields, table, "solution").text();
        if (!lesson_.ownSteps)
            return;
        const Entry& cells = required(fields, table, "solution_cells");
        lesson_.solution.cells = cells.text();
        atEntry(cells, [&] { notebookWith(lesson_, lesson_.solution); });
    }

    void readTexts(const Fields& fields, const Entry& table)
    {
        lesson_.task = readProse(required(fields, table, "task"));
        fields.read("part", lesson_.part, &Entry::text);
        fields.read("summary", lesson_.summary, &Entry::text);
        fields.read("alongside", lesson_.alongside, &Entry::text);
        for (const auto& [key, text] : {std::pair("text", &lesson_.text), {"look", &lesson_.look}})
            if (const Entry* entry = fields.find(key))
                *text = readProse(*entry);
        for (const Entry& entry : listed(fields, "hints"))
            lesson_.hints.push_back(readProse(entry));
        if (fields.find("panels"))
            lesson_.panels = listOf(listed(fields, "panels"), [](const Entry& entry) {
                return oneOf(
                    entry, entry.text(), "panel",
                    {"cells", "times", "output", "check", "host", "speed", "tune", "work-items"});
            });
        if (const Entry* diagram = fields.find("diagram"))
            lesson_.diagram = values(*diagram);
    }

    void readCases(const Fields& fields, const Entry& table)
    {
        if (const Entry* inputs = fields.find("inputs"))
            for (const Entry& entry : inputs->entries())
                lesson_.inputs[array(entry, entry.name())] = expressionsIn(entry);
        for (const Entry& entry : listed(fields, "may_change"))
            lesson_.mayChange.push_back(array(entry, entry.text()));
        for (const Entry& entry : listed(fields, "cases"))
            lesson_.cases.push_back(values(entry));
        for (const Entry& entry : listed(fields, "small_cases"))
            lesson_.smallCases.push_back(values(entry));
        if ((lesson_.cases.empty() && lesson_.hasSolution()) || lesson_.smallCases.empty())
            fail(table.node->source(), "a lesson needs 'cases' and 'small_cases', such as "
                                       "[{ n = 1000 }, { n = 37 }].");
        if (const Entry* allowed = fields.find("allowed"))
            for (const Entry& entry : allowed->entries())
                lesson_.allowed.push_back(
                    {parameter(entry), entry.has("to") ? readRange(entry) : expressionsIn(entry)});
        const Notebook& notebook = lesson_.notebook;
        for (const SweepAxis& axis : notebook.sweep.axes)
            if (findNamed(notebook.params, axis.name) && !findNamed(lesson_.allowed, axis.name))
                lesson_.allowed.push_back(axis);
        if (const Entry* condition = fields.find("where"))
            lesson_.condition = validExpression(*condition);
        if (const Entry* measured = fields.find("measured"))
            lesson_.measured = values(*measured);
        std::vector<std::string> titles = listOf(notebook.steps, stepTitle);
        for (const Entry& entry : listed(fields, "comparisons"))
            lesson_.comparisons.push_back(oneOf(entry, entry.text(), "step", titles));
        if (const Entry* step = fields.find("diagram_step"))
            lesson_.diagramStep = oneOf(*step, step->text(), "step", titles);
    }

    void readRules(const Fields& fields)
    {
        if (const Entry* advice = fields.find("advice"))
            for (const Entry& entry : advice->entries())
                lesson_.advice[oneOf(entry, entry.name(), "kind of fault",
                                     {"result", "race", "bounds", "barrier", "uninitialised",
                                      "arithmetic", "span", "traffic", "cells"})] = entry.text();
        for (const Entry& entry : listed(fields, "symptoms"))
            lesson_.symptoms.push_back(symptom(entry));
        for (const Entry& entry : listed(fields, "limits"))
            lesson_.limits.push_back(limit(entry));
        if (const Entry* time = fields.find("kernel_time"))
            lesson_.kernelTime = array(*time, time->text());
        for (const Entry& entry : listed(fields, "mistakes"))
            lesson_.mistakes.push_back(mistake(entry));
        for (const Entry& entry : listed(fields, "goals"))
            lesson_.goals.push_back(readGoal(entry));
        for (const auto& [key, factor] :
             {std::pair("span", &lesson_.spanFactor), {"traffic", &lesson_.trafficFactor}})
            if (const Entry* entry = fields.find(key))
                *factor = entry->node->value_exact<bool>() == false ? 0 : readNumber(*entry, 1);
        if (const Entry* points = fields.find("points")) {
            const Fields criteria(*points, "'points'", {"results", "check", "work"});
            for (const auto& [key, value] : {std::pair("results", &lesson_.resultPoints),
                                             {"check", &lesson_.checkPoints},
                                             {"work", &lesson_.workPoints}})
                if (const Entry* entry = criteria.find(key))
                    *value = readNumber(*entry, 0);
        }
    }

    static std::vector<std::string> expressionsIn(const Entry& entry)
    {
        const std::vector<Entry> elements = entry.elements();
        if (elements.empty() || elements.size() > maxEntries)
            entry.mustBe(fmt::format("1 to {} expressions", maxEntries));
        return listOf(elements, validExpression);
    }

    std::string parameter(const Entry& entry) const
    {
        return oneOf(entry, entry.name(), "parameter", namesOf(lesson_.notebook.params));
    }

    static std::vector<Entry> listed(const Fields& fields, std::string_view key)
    {
        const Entry* list = fields.find(key);
        std::vector<Entry> elements = list ? list->elements() : std::vector<Entry>();
        if (elements.size() > maxEntries)
            list->mustBe(fmt::format("{} or fewer", maxEntries));
        return elements;
    }

    std::string array(const Entry& entry, const std::string& name) const
    {
        return oneOf(entry, name, "array", namesOf(notebookWith(lesson_, lesson_.solution).arrays));
    }

    Case values(const Entry& table) const
    {
        Case result;
        for (const Entry& entry : table.entries())
            result.push_back({parameter(entry), validExpression(entry)});
        return result;
    }

    Symptom symptom(const Entry& table) const
    {
        const Fields fields(table, "a symptom", {"array", "equals", "where", "advice"});
        const Entry& subject = required(fields, table, "array");
        Check check{.array = array(subject, subject.text())};
        const std::vector<Check>& checks = lesson_.notebook.checks;
        if (const auto own = std::ranges::find(checks, check.array, &Check::array);
            own != checks.end())
            check = *own; // for its tolerances
        check.equals = validExpression(required(fields, table, "equals"));
        if (const Entry* where = fields.find("where"))
            check.where = validExpression(*where);
        return {check, required(fields, table, "advice").text()};
    }

    Limit limit(const Entry& table) const
    {
        const Fields fields(table, "a limit",
                            {"kernel", "array", "local", "count", "least", "most", "advice"});
        // In the order of Limit::Count.
        std::vector<std::string> counts{"reads",       "writes",     "atomics",        "accesses",
                                        "segments",    "bank_turns", "busiest",        "work_items",
                                        "work_groups", "barriers",   "sub_group_calls"};
        const auto calls = std::ssize(counts);
        if (lesson_.isHost)
            counts.insert(counts.end(), intercept::callNames.begin(), intercept::callNames.end());
        const Entry& count = required(fields, table, "count");
        const auto index =
            std::ranges::find(counts, oneOf(count, count.text(), "count", counts)) - counts.begin();
        Limit result{.count = static_cast<Limit::Count>(std::min(index, calls)),
                     .call = count.text(),
                     .advice = required(fields, table, "advice").text()};
        fields.read("array", result.array, &Entry::text);
        fields.read("local", result.local, &Entry::flag);
        if (const Entry* kernel = fields.find("kernel")) {
            std::vector<std::string> kernels;
            for (const StepPath& path : allSteps(lesson_.notebook))
                kernels.push_back(kernelOf(*findStep(lesson_.notebook, path)));
            result.kernel = oneOf(*kernel, kernel->text(), "step of the kernel", kernels);
        }
        // A misspelt array has no accesses, and so would be within any upper bound.
        if (!result.array.empty() && lesson_.hasSolution() &&
            findMentions(lesson_.solution.source, result.array).empty())
            fields.find("array")->mustBe("an array that the solution's kernels use");
        if (const Entry* least = fields.find("least"))
            result.least = validExpression(*least);
        if (result.least.empty() || fields.find("most"))
            result.most = validExpression(required(fields, table, "most"));
        return result;
    }

    Mistake mistake(const Entry& table) const
    {
        const Fields fields(table, "a mistake", {"name", "source", "replace", "with", "says"});
        Mistake result{required(fields, table, "name").text(), lesson_.solution,
                       required(fields, table, "says").text()};
        fields.read("source", result.answer.source, &Entry::text);
        if (fields.find("source") && !fields.find("replace"))
            return result;
        const std::vector<Entry> olds = required(fields, table, "replace").elements();
        const Entry& with = required(fields, table, "with");
        const std::vector<std::string> news = with.list(&Entry::text);
        if (news.size() != olds.size() || olds.size() > maxEntries)
            with.mustBe(fmt::format("as many texts as 'replace', and {} at most", maxEntries));
        for (std::size_t i = 0; i < olds.size(); ++i) {
            const std::string old = olds[i].text();
            AnswerText& answer = result.answer;
            std::string& text =
                answer.source.find(old) != std::string::npos ? answer.source : answer.cells;
            const std::size_t at = text.find(old);
            if (at == std::string::npos)
                olds[i].mustBe("a part of the solution, which has no \"" + old + '"');
            text.replace(at, old.size(), news[i]);
        }
        return result;
    }

    Lesson lesson_;
};

} // namespace

Lesson readLessonTable(const Entry& table, Notebook notebook)
{
    return Reader(std::move(notebook)).read(table);
}

} // namespace kernelpad
