#include "examples.h"
#include "support/folder.h"

#include <kernelpad/io/files.h>
#include <kernelpad/notebook/file/file_kind.h>

#include <rapidcheck.h>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

namespace {

constexpr auto handWritten = R"(# For the lecture
format=1
title   = 'Sums'  # short

[arrays]
a = { dtype = "float", shape = "n", init = 1.5 }

[params]
# Keep it even.
n = 1_000

[program]
source = """
#define HALF 0.5  // not a # comment
"""

[[steps]]  # the only one
kernel = "k"
global = 0x10
args.x = [1, "n"]
# The end.
)";

int upTo(int most)
{
    return *rc::gen::resize(100, rc::gen::inRange(0, most + 1));
}

std::string oneOf(const std::vector<std::string>& choices)
{
    return choices[upTo(static_cast<int>(choices.size()) - 1)];
}

/// Pieces that mean something to TOML, or that it could read as a number.
std::string nasty()
{
    std::string text;
    for (int left = upTo(4); left > 0; --left)
        text += oneOf({"\"",   "'",      "'''",        std::string(3, '"'),
                       "\\",   "\n",     "\r\n",       "\r",
                       "\t",   " ",      "#",          "=",
                       "[",    "}",      ".",          ",",
                       "\0"s,  "\x7f",   "\x1b",       "é",
                       "港",   "😀",      "\u2028",     "\uFEFF",
                       "n",    "0",      "1",          "-",
                       "1.0",  "1e-7",   "1e+20",      "5e-324",
                       "True", "true",   "nan",        "inf",
                       "0x10", "\u00A0", "1979-05-27", "9223372036854775807"});
    return text;
}

template <typename Make>
auto listOf(Make make, int most = 2)
{
    std::vector<decltype(make())> list;
    for (int left = upTo(most); left > 0; --left)
        list.push_back(make());
    return list;
}

/// Gives each element a name of its own.
template <typename T>
std::vector<T> named(std::vector<T> list, std::string T::*name)
{
    for (std::size_t i = 0; i < list.size(); ++i)
        list[i].*name = nasty() + std::to_string(i) + "_";
    return list;
}

Comments commentsAt(const std::vector<std::string>& keys)
{
    const auto comment = [] { return oneOf({"#", "# guess", "# '''", "## \"é\\", "# a = [1"}); };
    Comments comments;
    for (const std::string& key : keys)
        if (const Comment made{listOf(comment), upTo(1) ? comment() : ""}; made != Comment{})
            comments[key] = made;
    return comments;
}

Setting anySetting(int depth)
{
    const auto inner = [depth] { return anySetting(depth - 1); };
    switch (depth == 0 ? 0 : upTo(2)) {
    case 0:
        return {.text = nasty()};
    case 1:
        return {.kind = Setting::Kind::List, .items = listOf(inner)};
    default:
        return {.kind = Setting::Kind::Table, .items = named(listOf(inner), &Setting::key)};
    }
}

std::vector<Definition> anyDefinitions()
{
    return named(listOf([] { return Definition{.value = nasty()}; }), &Definition::name);
}

ArrayDef anyArray()
{
    ArrayDef array{.dtype = allDTypes.at(upTo(13)),
                   .init = nasty(),
                   .file = nasty(),
                   .key = nasty(),
                   .offset = upTo(2),
                   .delimiter = nasty(),
                   .decimal = nasty(),
                   .reshape = upTo(1) == 0,
                   .pad = upTo(2),
                   .comments = commentsAt({"", "dtype"})};
    if (upTo(1)) {
        array.shape = listOf(nasty);
        array.seed = upTo(2);
        array.values = anySetting(3);
        array.values->key = "values";
        array.comments.merge(commentsAt({"shape", "values"}));
    }
    return array;
}

Step anyStep(int depth)
{
    if (depth > 0 && upTo(1))
        return {.name = nasty(),
                .kind = LoopStep{nasty(), nasty(), listOf(nasty), nasty(),
                                 listOf([depth] { return anyStep(depth - 1); })},
                .comments = commentsAt({"", "repeat"})};
    if (upTo(2) == 0) {
        const OperationStep operation{"o" + nasty(),
                                      named(listOf([] { return anySetting(1); }), &Setting::key)};
        Step step{.name = nasty(),
                  .kind = operation,
                  .args = named(listOf([] { return anySetting(1); }), &Setting::key),
                  .bytes = nasty(),
                  .timed = upTo(1) == 0};
        step.comments = commentsAt({"", operation.options.empty() ? "op" : "options"});
        return step;
    }
    return {.name = nasty(),
            .kind = KernelStep{"k" + nasty(), listOf(nasty), listOf(nasty), listOf(nasty)},
            .args = named(listOf([] { return anySetting(2); }), &Setting::key),
            .bytes = nasty(),
            .flops = nasty(),
            .timed = upTo(1) == 0,
            .comments = commentsAt({"", "kernel"})};
}

ProgramDef anyProgram()
{
    return {nasty() + "\n" + nasty(), listOf(nasty), nasty(), anyDefinitions(),
            commentsAt({"", "source"})};
}

VariantDef anyVariant()
{
    VariantDef variant{.params = anyDefinitions(), .comments = commentsAt({""})};
    variant.paramComments = commentsAt(namesOf(variant.params));
    if (upTo(1))
        variant.program = upTo(1) ? anyProgram() : ProgramDef{};
    if (upTo(1))
        variant.steps = listOf([] { return anyStep(1); });
    return variant;
}

SweepDef anySweep()
{
    SweepDef sweep{
        .axes = named(listOf([] { return SweepAxis{.values = listOf(nasty)}; }), &SweepAxis::name),
        .where = nasty()};
    sweep.comments = commentsAt(namesOf(sweep.axes));
    return sweep;
}

Notebook anyNotebook()
{
    Notebook notebook{.title = nasty(),
                      .notes = nasty() + nasty(),
                      .params = anyDefinitions(),
                      .arrays = named(listOf(anyArray), &ArrayDef::name),
                      .program = anyProgram(),
                      .steps = listOf([] { return anyStep(2); }),
                      .checks = listOf([] {
                          return Check{nasty(), nasty(), nasty(),         nasty(),
                                       nasty(), nasty(), commentsAt({""})};
                      }),
                      .comments = commentsAt({"format"}),
                      .variants = named(listOf(anyVariant), &VariantDef::name),
                      .sweep = anySweep(),
                      .lesson = nasty()};
    notebook.paramComments = commentsAt(namesOf(notebook.params));
    if (upTo(1))
        notebook.comments["end"].above = {"# last"};
    return notebook;
}

std::string repeated(std::string_view text, std::size_t times)
{
    std::string result;
    for (std::size_t i = 0; i < times; ++i)
        result += text;
    return result;
}

} // namespace

class FileTest : public QObject {
    Q_OBJECT

private slots:
    void anyNotebookComesBackFromItsText()
    {
        QVERIFY(rc::check([] {
            const Notebook notebook = anyNotebook();
            const std::string text = formatNotebook(notebook);
            RC_LOG() << text;
            const Notebook back = parseNotebook(text, "any.kpad");
            RC_ASSERT(formatNotebook(back) == text);
            RC_ASSERT(bool(back == notebook));
        }));
    }

    void anyTextAndNumberComesBack()
    {
        QVERIFY(rc::check([] {
            for (int i = 0; i < 30; ++i) {
                const Notebook notebook{.notes = nasty() + nasty(), .params = {{"x", nasty()}}};
                RC_LOG() << formatNotebook(notebook);
                RC_ASSERT(bool(parseNotebook(formatNotebook(notebook), "any.kpad") == notebook));
            }
        }));
    }

    void otherSpellingsAreReadAndCommentsSurviveAnEdit()
    {
        Notebook notebook = parseNotebook(handWritten, "sums.kpad");
        notebook.params[0].value = "2 ** 10";
        QCOMPARE(formatNotebook(notebook), R"(# For the lecture
format = 1
title = "Sums"  # short

[params]
# Keep it even.
n = "2 ** 10"

[arrays.a]
dtype = "float32"
shape = ["n"]
init = 1.5

[program]
source = '''
#define HALF 0.5  // not a # comment
'''

[[steps]]  # the only one
kernel = "k"
global = [16]
args = { x = [1, "n"] }

# The end.
)");
    }

    void variantsKeepTheirOrderAndCommentsInAnySpelling()
    {
        const Notebook notebook = notebookOf(R"toml(lesson = "tiles"
[sweep]  # for tune
where = "tile < 32"
tile = [4, "2 * 4"]  # powers of two
unroll = 1

[variants.tiled]  # faster
# Its own file.
program = { files = ["tiled.cl"], defines = { TILE = "tile" } }
params.tile = 16  # fits

[[variants.library.steps]]  # built in
op = "hreduce"
options = { combine = "f(a, b)", extra_code = "#define f \\\n    max\n" }
timed = false
)toml");
        const std::string expected = R"toml(format = 1
lesson = "tiles"

[variants.tiled]  # faster

[variants.tiled.params]
tile = 16  # fits

# Its own file.
[variants.tiled.program]
files = ["tiled.cl"]
defines = { TILE = "tile" }

[variants.library]

[[variants.library.steps]]  # built in
op = "hreduce"
timed = false

[variants.library.steps.options]
combine = "f(a, b)"
extra_code = '''
#define f \
    max
'''

[sweep]  # for tune
tile = [4, "2 * 4"]  # powers of two
unroll = [1]
where = "tile < 32"
)toml";
        QCOMPARE(formatNotebook(notebook), expected);
    }

    void anUnchangedFileKeepsItsBytes()
    {
        const Folder folder;
        const NotebookFile file = readNotebook(folder.put("a.kpad", handWritten));
        writeNotebook(folder / "b.kpad", file.notebook, file);
        QCOMPARE(io::readFile(folder / "b.kpad", 1000), handWritten);

        Notebook edited = file.notebook;
        edited.title = "Products";
        writeNotebook(folder / "b.kpad", edited, file);
        QVERIFY(readNotebook(folder / "b.kpad").notebook == edited);
    }

    void aByteOrderMarkAndWindowsLineEndsChangeNothing()
    {
        const std::string windows = QByteArray(handWritten).replace("\n", "\r\n").toStdString();
        QCOMPARE(formatNotebook(parseNotebook("\xEF\xBB\xBF" + windows, "a")),
                 formatNotebook(parseNotebook(handWritten, "a")));
    }

    void otherEncodingsAreNamedAsTheCause()
    {
        VERIFY_ERROR(Input, "UTF-16",
                     parseNotebook("\xFF\xFE"
                                   "f\0o\0"s,
                                   "a"));
        VERIFY_ERROR(Input, "Save it as UTF-8",
                     notebookOf("title = 'Gr\xF6\xDF"
                                "e'"));
    }

    void anUnknownKeyGetsItsLineAndTheNearestKey()
    {
        VERIFY_ERROR(Input,
                     "test.kpad: line 2: a notebook has no key 'titel'. The nearest is 'title'",
                     notebookOf("titel = 'x'"));
        VERIFY_ERROR(Input, "line 4: an array has no key 'type'. The nearest is 'dtype'",
                     notebookOf("[arrays.a]\n\ntype = 'int8'"));
        VERIFY_ERROR(Input, "line 5: a step has no key 'Global'. The nearest is 'global'",
                     notebookOf("[[steps]]\nrepeat = 1\n[[steps.steps]]\nGlobal = 1"));
        VERIFY_ERROR(Input, "The nearest is 'while'",
                     notebookOf("steps = [{repeat = 1, whle = 1}]"));
        VERIFY_ERROR(Input, "The nearest is 'files'", notebookOf("program.file = 'a.cl'"));
        VERIFY_ERROR(Input, "The nearest is 'equals'", notebookOf("[[checks]]\nequal = 1"));
        VERIFY_ERROR(Input, "a variant has no key 'param'. The nearest is 'params'",
                     notebookOf("variants.v.param.n = 1"));
        VERIFY_ERROR(Input, "The nearest is 'options'",
                     notebookOf("steps = [{op = 'fill', option.value = 1}]"));
    }

    void aWrongValueGetsItsLine()
    {
        VERIFY_ERROR(Input, "line 2: 'title' must be text", notebookOf("title = 1"));
        VERIFY_ERROR(Input, "line 3: 'n' must be a number", notebookOf("[params]\nn = [1]"));
        VERIFY_ERROR(Input, "line 3:", notebookOf("[arrays.a]\ndtype = 'real'"));
        VERIFY_ERROR(Input, "zero or more", notebookOf("arrays.a.offset = -1"));
        VERIFY_ERROR(Input, "decimal point", notebookOf("[params]\nx = 0,5"));
        VERIFY_ERROR(Input, "needs 'repeat'", notebookOf("[[steps]]\n[[steps.steps]]"));
        VERIFY_ERROR(Input, "line 2: a step with 'repeat' is a loop",
                     notebookOf("[[steps]]\nkernel = 'k'\nrepeat = 3"));
        VERIFY_ERROR(Input, "has both", notebookOf("[[steps]]\nop = 'fill'\nkernel = 'k'"));
        VERIFY_ERROR(Input, "line 3: 'op' must be fill, ", notebookOf("[[steps]]\nop = ''"));
        VERIFY_ERROR(Input, "'steps' must be a table", notebookOf("steps = [1]"));
        VERIFY_ERROR(Input, "needs a name", notebookOf("[variants.'']"));
        VERIFY_ERROR(Input, "'tile' must be a number", notebookOf("sweep.tile = [[1]]"));
    }

    void aSlipInTheSyntaxGetsItsOwnAdvice()
    {
        VERIFY_ERROR(Input, "starts with [[steps]]", notebookOf("[steps]\n[steps]"));
        VERIFY_ERROR(Input, "on one line", notebookOf("params = { a = 1,\nb = 2 }"));
        VERIFY_ERROR(Input, "on one line", notebookOf("params = { a = 1\n}"));
        VERIFY_ERROR(Input, "single quotes", notebookOf("arrays.a.file = \"C:\\data.csv\""));
        VERIFY_ERROR(Input, "single quotes", notebookOf("arrays.a.file = \"C:\\Users\""));
        VERIFY_ERROR(Input, "several lines", notebookOf("notes = \"a\nb\""));
        VERIFY_ERROR(Input, "several lines", notebookOf("notes = '''\na"));
        VERIFY_ERROR(Input, "small letters", notebookOf("params.on = True"));
        VERIFY_ERROR(Input, "starts with #", notebookOf("; note"));
        VERIFY_ERROR(Input, "starts with #", notebookOf("params.n = 4 /* note */"));
        VERIFY_ERROR(Input, "Remove the ```", notebookOf("```toml"));
        VERIFY_ERROR(Input, "line ends", notebookOf("title = 'a'\rnotes = 'b'"));
        VERIFY_ERROR(Input, "key = value", notebookOf("title: 'a'"));
        VERIFY_ERROR(Input, "no-break space", notebookOf("title\u00a0= 'a'"));
        VERIFY_ERROR(Input, "lists in [ ]", notebookOf("arrays.a.shape = (3, 4)"));
    }

    void aLaterFormatAsksForANewerKernelpad()
    {
        VERIFY_ERROR(Input, "newer Kernelpad", parseNotebook("format = 2\nnovelty = 1", "a"));
        VERIFY_ERROR(Input, "starts with 'format = 1'", parseNotebook("", "a"));
        VERIFY_ERROR(Input, "'format' must be 1", parseNotebook("format = '1'", "a"));
    }

    void whatIsPastALimitIsRefused()
    {
        const auto lists = [](std::size_t depth) {
            return notebookOf("arrays.a.values = " + repeated("[", depth) + "1" +
                              repeated("]", depth));
        };
        const auto loops = [](std::size_t depth) {
            return notebookOf(repeated("steps = [{repeat = 1, ", depth) + "name = ''" +
                              repeated("}]", depth));
        };
        QCOMPARE(lists(maxNesting).arrays.size(), 1U);
        VERIFY_ERROR(Input, "at most 32 deep", lists(maxNesting + 1));
        VERIFY_ERROR(Input, "at most 32 deep", lists(1'000'000));
        QCOMPARE(allSteps(loops(maxNesting)).size(), maxNesting);
        VERIFY_ERROR(Input, "at most 32 deep", loops(maxNesting + 1));
        VERIFY_ERROR(Input, "nested", notebookOf(repeated("a.", 1'000'000) + "a = 1"));
        QCOMPARE(notebookOf(repeated("[[steps]]\n", maxCells)).steps.size(), maxCells);
        VERIFY_ERROR(Input, "1,000 or fewer", notebookOf(repeated("[[steps]]\n", maxCells + 1)));
        VERIFY_ERROR(Input, "1,000 or fewer", notebookOf(repeated("[[checks]]\n", maxCells + 1)));
        VERIFY_ERROR(Input, "1,000 values or fewer",
                     notebookOf("sweep.n = [" + repeated("1, ", maxCells + 1) + "]"));
        VERIFY_ERROR(Input, "50,001 keys", notebookOf(repeated("[[x]]\ny = [[1]]\n", 25'000)));

        const Folder folder;
        std::filesystem::resize_file(folder.put("huge.kpad", ""), std::size_t{1} << 40);
        VERIFY_ERROR(Input, "16.0 MiB", readNotebook(folder / "huge.kpad"));
    }

    void aSaveThatWouldNotOpenAgainLeavesTheOldFile()
    {
        const Folder folder;
        const auto path = folder.put("a.kpad", handWritten);
        VERIFY_ERROR(Input, "UTF-8", writeNotebook(path, {.title = "\xF6"}));
        VERIFY_ERROR(Input, "1,000", writeNotebook(path, {.checks = std::vector<Check>(1001)}));
        VERIFY_ERROR(Input, "no folder", writeNotebook(folder / "gone/a.kpad", {}));
        QCOMPARE(io::readFile(path, 1000), handWritten);
    }

    void aSettingIsTypedBareOrInTheFilesSyntax()
    {
        for (const char* text : {"n // 2", R"([1, 2.5, "n"])", R"({ at = [0, 1], tag = "x" })"})
            QCOMPARE(formatSetting(parseSetting("p", text)), text);
        QCOMPARE(parseSetting("p", " [1, 2] ").items.at(1).text, "2");
        VERIFY_ERROR(Input, "in quotes", parseSetting("p", "[1, n]"));
    }

    void theExtensionTellsTheKindOfFile()
    {
        QCOMPARE(kindOfFile("a.KPAD"), FileKind::Notebook);
        QCOMPARE(kindOfFile("a.cl.Npy"), FileKind::Array);
        QCOMPARE(kindOfFile("a.kpad.txt"), FileKind::Notebook);
        QCOMPARE(kindOfFile("a.CL.txt"), FileKind::Source);
        QCOMPARE(kindOfFile("a.2.txt"), FileKind::Array);
        QCOMPARE(kindOfFile("a.ocl"), FileKind::Source);
    }
};

KERNELPAD_TEST(FileTest)
#include "file_test.moc"
