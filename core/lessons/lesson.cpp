#include <kernelpad/expr/expression.h>
#include <kernelpad/lessons/lesson.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/toml_reader.h>
#include <kernelpad/notebook/mentions.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

using namespace toml_reader;

/// Of the cases of each kind, the symptoms, the limits and the mistakes.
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

/// Parsed at once, since a student would otherwise be the first to see its fault.
std::string validExpression(const Entry& entry)
{
    std::string text = entry.expression();
    try {
        expr::Expression::parse(text);
    } catch (const Error& error) {
        fail(entry.node->source(), error.what());
    }
    return text;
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
        const Fields fields(table, "a lesson",
                            {"format", "id", "part", "summary", "text", "task", "look", "hints",
                             "solution", "inputs", "may_change", "cases", "small_cases", "advice",
                             "symptoms", "limits", "mistakes"});
        requireGradable(table);
        lesson_.id = lesson_.notebook.lesson = readId(required(fields, table, "id"));
        lesson_.task = required(fields, table, "task").text();
        lesson_.solution = required(fields, table, "solution").text();
        fields.read("part", lesson_.part, &Entry::text);
        fields.read("summary", lesson_.summary, &Entry::text);
        fields.read("text", lesson_.text, &Entry::text);
        fields.read("look", lesson_.look, &Entry::text);
        if (const Entry* inputs = fields.find("inputs"))
            for (const Entry& entry : inputs->entries())
                lesson_.inputs.push_back({array(entry, entry.name()), validExpression(entry)});
        if (const Entry* advice = fields.find("advice"))
            for (const Entry& entry : advice->entries())
                lesson_.advice[oneOf(entry, entry.name(), "kind of fault",
                                     {"result", "race", "bounds", "barrier", "uninitialised"})] =
                    entry.text();

        for (const Entry& entry : listed(fields, "hints"))
            lesson_.hints.push_back(entry.text());
        for (const Entry& entry : listed(fields, "may_change"))
            lesson_.mayChange.push_back(array(entry, entry.text()));
        for (const Entry& entry : listed(fields, "cases"))
            lesson_.cases.push_back(values(entry));
        for (const Entry& entry : listed(fields, "small_cases"))
            lesson_.smallCases.push_back(values(entry));
        for (const Entry& entry : listed(fields, "symptoms"))
            lesson_.symptoms.push_back(symptom(entry));
        for (const Entry& entry : listed(fields, "limits"))
            lesson_.limits.push_back(limit(entry));
        for (const Entry& entry : listed(fields, "mistakes"))
            lesson_.mistakes.push_back(mistake(entry));
        if (lesson_.cases.empty() || lesson_.smallCases.empty())
            fail(table.node->source(), "a lesson needs 'cases' for the device and 'small_cases' "
                                       "for Check, such as [{ n = 1000 }, { n = 37 }].");
        return std::move(lesson_);
    }

private:
    void requireGradable(const Entry& table) const
    {
        const Notebook& notebook = lesson_.notebook;
        if (notebook.title.empty() || notebook.steps.empty() || notebook.checks.empty())
            fail(table.node->source(), "the notebook above needs a title, a step and a check.");
        if (notebook.program.source.empty() || !notebook.program.files.empty())
            fail(table.node->source(),
                 "the program above must have the starter as its 'source', and no 'files'.");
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
        return oneOf(entry, name, "array", namesOf(lesson_.notebook.arrays));
    }

    Case values(const Entry& table) const
    {
        Case result;
        for (const Entry& entry : table.entries())
            result.push_back(
                {oneOf(entry, entry.name(), "parameter", namesOf(lesson_.notebook.params)),
                 validExpression(entry)});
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

    AccessLimit limit(const Entry& table) const
    {
        const Fields fields(table, "a limit",
                            {"kernel", "array", "local", "count", "least", "most", "advice"});
        const std::vector<std::string> counts{"reads",    "writes",     "atomics", "accesses",
                                              "segments", "bank_turns", "busiest"};
        const Entry& count = required(fields, table, "count");
        AccessLimit result{
            .count = static_cast<AccessLimit::Count>(
                std::ranges::find(counts, oneOf(count, count.text(), "count", counts)) -
                counts.begin()),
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
        if (!result.array.empty() && findMentions(lesson_.solution, result.array).empty())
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
        fields.read("source", result.source, &Entry::text);
        if (fields.find("source") && !fields.find("replace"))
            return result;
        const std::vector<Entry> olds = required(fields, table, "replace").elements();
        const Entry& with = required(fields, table, "with");
        const std::vector<std::string> news = with.list(&Entry::text);
        if (news.size() != olds.size() || olds.size() > maxEntries)
            with.mustBe(fmt::format("as many texts as 'replace', and {} at most", maxEntries));
        for (std::size_t i = 0; i < olds.size(); ++i) {
            const std::string old = olds[i].text();
            const std::size_t at = result.source.find(old);
            if (at == std::string::npos)
                olds[i].mustBe("a part of the solution, which has no \"" + old + '"');
            result.source.replace(at, old.size(), news[i]);
        }
        return result;
    }

    Lesson lesson_;
};

void requireFormat(const toml::table& root)
{
    const toml::table* table = root["lesson"].as_table();
    if (!table)
        fail(root.source(), "a lesson is a notebook that ends with a [lesson] table, and this file "
                            "has none.");
    const toml::node* format = table->get("format");
    const std::int64_t version = format ? format->value_exact<std::int64_t>().value_or(0) : 0;
    if (version < 1)
        fail(table->source(), fmt::format("[lesson] starts with 'format = {}'{}.", lessonFormat,
                                          format && format->is_string() ? ", without quotes" : ""));
    if (version > lessonFormat)
        fail(format->source(), fmt::format("this lesson has format {}, so it needs a newer "
                                           "Kernelpad: this one reads up to format {}.",
                                           version, lessonFormat));
}

struct Halves {
    std::string_view notebook;
    std::string lesson; ///< after empty lines in place of the notebook, to keep its line numbers
};

Halves split(std::string_view text)
{
    const toml::table root = parseToml(text);
    requireFormat(root);
    const std::size_t linesBefore = root.get("lesson")->source().begin.line - 1;
    std::size_t start = 0;
    for (std::size_t line = 0; line < linesBefore; ++line)
        start = text.find('\n', start) + 1;
    return {text.substr(0, start), std::string(linesBefore, '\n').append(text.substr(start))};
}

Lesson readLesson(const std::string& text, Notebook notebook)
{
    const toml::table root = parseToml(text);
    const toml::key key{""};
    const std::vector<Entry> entries = Entry{&key, &root}.entries();
    for (const Entry& entry : entries)
        if (entry.name() != "lesson")
            fail(entry.key->source(),
                 fmt::format("'{0}' stands below [lesson]. Move it up to the notebook, or if it is "
                             "the lesson's, write 'lesson.{0}'.",
                             entry.name()));
    return Reader(std::move(notebook)).read(entries.front());
}

template <typename Action>
auto inFile(const std::string& name, Action action)
{
    try {
        return action();
    } catch (const Error& error) {
        throw inputError("{}: {}", name, error.what());
    }
}

} // namespace

Lesson parseLesson(std::string_view text, const std::string& name)
{
    const Halves halves = inFile(name, [&] { return split(text); });
    Notebook notebook = parseNotebook(halves.notebook, name);
    notebook.comments.erase("end"); // they are about the lesson
    return inFile(name, [&] { return readLesson(halves.lesson, std::move(notebook)); });
}

std::string describeCase(const Case& values)
{
    std::string text;
    for (const Definition& value : values)
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", value.name, value.value);
    return text.empty() ? "the lesson's own sizes" : text;
}

void applyCase(Notebook& notebook, const Case& values)
{
    for (const Definition& value : values)
        if (Definition* param = findNamed(notebook.params, value.name))
            param->value = value.value;
}

} // namespace kernelpad
