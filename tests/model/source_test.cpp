#include "support/test.h"

#include <kernelpad/model/source/source.h>

#include <QTemporaryDir>

#include <fmt/core.h>

#include <fstream>

using namespace kernelpad;
namespace fs = std::filesystem;

namespace {

int occurrences(const std::string& text, const std::string& part)
{
    return static_cast<int>(QByteArray::fromStdString(text).count(part.c_str()));
}

/// Where the user wrote the first `word` of the assembled text, as "file:line:column".
std::string placeOf(const AssembledSource& source, const std::string& word)
{
    const std::string before = source.text.substr(0, source.text.find(word));
    const auto column = static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1;
    const SourcePlace place = source.locate(occurrences(before, "\n") + 1, column);
    return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

AssembledSource fromOptions(const std::string& options)
{
    return assemble(ProgramSource{.options = options}.addText("x"));
}

} // namespace

class SourceTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> temporary_;
    fs::path folder_;

    fs::path write(const std::string& name, const std::string& bytes) const
    {
        fs::create_directories((folder_ / name).parent_path());
        std::ofstream(folder_ / name, std::ios::binary) << bytes;
        return folder_ / name;
    }

    ProgramSource program(const std::string& text) const
    {
        return ProgramSource().addText(text, "main.cl", folder_);
    }

private slots:
    void init()
    {
        temporary_ = std::make_unique<QTemporaryDir>();
        folder_ = fs::canonical(temporary_->path().toStdString()) / "my kernels";
    }

    void everyLineKeepsItsPlace()
    {
        write("lib/a.h", "inA\n#include \"b.h\"\n  afterB");
        write("lib/b.h", "\n#pragma once\ninB\n");
        ProgramSource source =
            program("first\n# /* why\n */ include \\\n\"lib/a.h\"\n#line 90\n last");
        source.addText("second", "two.cl").defines = {{"SUM(a, b)", "a +\nb"}};
        const AssembledSource assembled = assemble(source);

        QCOMPARE(placeOf(assembled, "first"), "main.cl:1:1");
        QCOMPARE(placeOf(assembled, "inA"), "lib/a.h:1:1");
        QCOMPARE(placeOf(assembled, "inB"), "lib/b.h:3:1");
        QCOMPARE(placeOf(assembled, "afterB"), "lib/a.h:3:3");
        QCOMPARE(placeOf(assembled, "last"), "main.cl:6:2");
        QCOMPARE(placeOf(assembled, "second"), "two.cl:1:1");
        QCOMPARE(placeOf(assembled, "SUM"), ":0:0");
        QCOMPARE(occurrences(assembled.text, "#line"), 0);
        QCOMPARE(assembled.files(), (std::vector{folder_ / "lib/a.h", folder_ / "lib/b.h"}));
    }

    void columnsCountCharactersInAnyEncoding()
    {
        const auto place = [&](const std::string& text) {
            return placeOf(assemble(program(text)), "@");
        };
        QCOMPARE(place("/* größe × 😀 */ @"), "main.cl:1:17");
        QCOMPARE(place("/* gr\xF6\xDF \xD7 */ @"), "main.cl:1:14");
        QCOMPARE(place("\xEF\xBB\xBF@"), "main.cl:1:1");
        QCOMPARE(place("a\r\nb\rc\r\n\t@"), "main.cl:4:2");
    }

    void aPlacePastTheEndIsTheLastLine()
    {
        QCOMPARE(assemble(program("a\nb\n")).locate(3, 7), (SourcePlace{"main.cl", 2, 0}));
        QCOMPARE(assemble({}).locate(1, 1), SourcePlace());
    }

    void headersAreSoughtBesideThenInSearchPathsThenInOptions()
    {
        for (const std::string file :
             {"a.h", "path/a.h", "path/b.h", "by option/b.h", "by option/c.h"})
            write(file, file);
        ProgramSource source =
            program("#include \"a.h\"\n#include <a.h>\n#include \"b.h\"\n#include <c.h>\n");
        source.includePaths = {folder_ / "path"};
        source.options = "-I \"by option\" -cl-mad-enable";
        QCOMPARE(assemble(source).text, "a.h\npath/a.h\npath/b.h\nby option/c.h\n");
        QCOMPARE(assemble(source).options, "-cl-mad-enable");
    }

    void includesInCommentsAndStringsAreText()
    {
        const std::string text = "/*\n#include \"a.h\"\n*/\n// \\\n#include \"a.h\"\nx = \"/*\";\n";
        write("a.h", "header");
        QCOMPARE(assemble(program(text + "#include \"a.h\" // it's\n")).text, text + "header\n");
    }

    void anEditedOrUnsavedHeaderChangesTheText()
    {
        ProgramSource source = program("#include \"a.h\"\n#include \"new.h\"\n");
        write("a.h", "old");
        source.overlays[folder_ / "new.h"] = "unsaved";
        QCOMPARE(assemble(source).text, "old\nunsaved\n");
        write("a.h", "saved");
        QCOMPARE(assemble(source).text, "saved\nunsaved\n");
        source.overlays[folder_ / "." / "a.h"] = "typed";
        QCOMPARE(assemble(source).text, "typed\nunsaved\n");
        QCOMPARE(source.addFile(folder_ / "new.h").parts.back().bytes, "unsaved");
    }

    void guardedHeadersThatAllIncludeEachOtherArePastedOnce()
    {
        std::string includes;
        for (int i = 0; i < 40; ++i)
            includes += fmt::format("#include \"{}.h\"\n", i);
        const std::array<std::string, 3> openings{"#pragma once\n#if 1\n#endif",
                                                  "// licence\n#ifndef G\n#define G",
                                                  "#if !defined(G)\n#define G 1"};
        for (std::size_t i = 0; i < 40; ++i) {
            const QByteArray opening = QByteArray::fromStdString(openings[i % 3])
                                           .replace("G", "G" + QByteArray::number(qulonglong{i}));
            write(fmt::format("{}.h", i), fmt::format("{}\n{}body\n{}", opening.constData(),
                                                      includes, i % 3 == 0 ? "" : "#endif"));
        }
        QCOMPARE(occurrences(assemble(program(includes)).text, "body"), 40);
    }

    void aHeaderIsPastedAgainUnlessItWasCertainlySeen()
    {
        write("a.h", "#ifndef A\n#define A\n#include \"b.h\"\nbodyA\n#endif\n");
        write("b.h", "#pragma once\nbodyB\n");
        write("open.h", "#ifndef O\n#define O\n#endif\nbodyO\n");
        const auto count = [&](const std::string& text, const char* word) {
            return occurrences(assemble(program(text)).text, word);
        };
        const std::string a = "#include \"a.h\"\n";
        QCOMPARE(count(a + "#if X\n" + a + "#endif\n", "bodyA"), 1);
        QCOMPARE(count("#if X\n" + a + "#else\n" + a + "#endif\n" + a + a, "bodyA"), 3);
        QCOMPARE(count(a + "#undef A\n" + a, "bodyA"), 2);
        QCOMPARE(count("#define A\n" + a + "#include \"b.h\"\n", "bodyB"), 2);
        QCOMPARE(count("#include \"open.h\"\n#include \"open.h\"\n", "bodyO"), 2);
    }

    void aMacroMayNameTheHeader()
    {
        write("a.h", "inA");
        write("b.h", "inB");
        ProgramSource source = program("#ifndef H\n#define H \"a.h\"\n#endif\n#include H\n");
        VERIFY_CONTAINS(assemble(source).text, "inA");
        source.options = R"(-DH=\"b.h\")";
        VERIFY_CONTAINS(assemble(source).text, "inB");
        VERIFY_CONTAINS(assemble(program("#include PASTE(a, h)")).text,
                        "#error #include needs a file name");
    }

    void onlyPlainDefinesReachTheDriverAsOptions()
    {
        const AssembledSource source = fromOptions("-DA -D B=0.5f\t-DC='1 + 2' -w");
        QCOMPARE(source.options, "-w -DA=1 -DB=0.5f");
        QCOMPARE(source.text, "#define C 1 + 2 \\\n\nx\n");
    }

    void badInputNamesItsCause()
    {
        VERIFY_ERROR(Input, "never close", fromOptions("-I \"a b"));
        VERIFY_ERROR(Input, "-I, which needs a folder", fromOptions("-I"));
        VERIFY_ERROR(Input, "'2x' can't be the name", fromOptions("-D2x=1"));
        VERIFY_ERROR(Input, "UTF-16", assemble(program(std::string("\xFF\xFEk\0", 4))));
        VERIFY_ERROR(Input, "gone.cl' can't be read: No such file",
                     ProgramSource().addFile(folder_ / "gone.cl"));
        VERIFY_ERROR(Input, "directory", readSourceFile(write("a.h", "").parent_path()));
    }

    void programsPastTheLimitsAreRefused()
    {
        fs::resize_file(write("huge.h", ""), std::uintmax_t{1} << 36);
        VERIFY_ERROR(Input, "at most 32.0 MiB", assemble(program("#include \"huge.h\"")));

        for (std::size_t i = 1; i <= maxIncludeDepth; ++i)
            write(fmt::format("{}.h", i), fmt::format("#include \"{}.h\"", i + 1));
        write(fmt::format("{}.h", maxIncludeDepth + 1), "bottom");
        QVERIFY(assemble(program("#include \"2.h\"")).text.ends_with("\nbottom\n"));
        VERIFY_ERROR(Input, "100 levels", assemble(program("#include \"1.h\"")));

        for (int i = 0; i < 50; ++i)
            write(fmt::format("x{}.h", i),
                  fmt::format("#include \"x{0}.h\"\n#include \"x{0}.h\"", i + 1));
        write("x50.h", "");
        VERIFY_ERROR(Input, "100,000 in all", assemble(program("#include \"x0.h\"")));
        write("x50.h", std::string(100'000, 'x'));
        VERIFY_ERROR(Input, "limit of 32.0 MiB", assemble(program("#include \"x0.h\"")));
    }
};

KERNELPAD_TEST(SourceTest)
#include "source_test.moc"
