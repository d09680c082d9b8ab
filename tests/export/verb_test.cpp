#include "export/programs.h"

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto exportHello = "export --to python --out out";

constexpr auto scaling = R"(format = 1
    params = { n = 4, factor = 2 }
    arrays.a = { shape = ["n"], init = "i" }
    program.source = "__kernel void scale(__global float *a, int factor) { a[get_global_id(0)] *= factor; }"
    steps = [{ kernel = "scale", global = ["n"] }]
    variants.adding.program.source = "__kernel void scale(__global float *a, int factor) { a[get_global_id(0)] += factor; }"
)";

std::string namesIn(const std::filesystem::path& folder)
{
    return QDir(folder)
        .entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)
        .join(' ')
        .toStdString();
}

} // namespace

class VerbTest : public QObject {
    Q_OBJECT

private slots:
    void flagsShapeTheProgram()
    {
        const Command cli;
        cli.folder.put("scale.kpad", scaling);
        cli.folder.put("data.csv", "10\n20\n30\n");
        const Printed printed = cli.json("export scale.kpad --to python --out deep/out --device "
                                         "cpu --variant adding --set factor=5 --load a=data.csv");
        QCOMPARE(printed.verdict(), "0");
        QCOMPARE(show(printed["files"]), "['main.py','support.py','a.npy','kernels.cl']");
        VERIFY_CONTAINS(cli.folder.read("deep/out/main.py"), "else \"cpu\"");
        VERIFY_CONTAINS(runExported(cli.folder / "deep/out", "python").out, "a = [15. 25. 35.]");
    }

    void theProgramFindsTheDeviceHoweverItWasNamed()
    {
        const Command cli;
        const std::string id =
            cli.json("devices --type cpu")["devices"][0]["id"].toString().toStdString();
        const std::string platform = id.substr(0, id.find(':'));
        for (const std::string& selector : {platform, platform + ':'}) {
            QCOMPARE(cli.json(exportHello + (" --device " + selector)).verdict(), "0");
            VERIFY_CONTAINS(cli.folder.read("out/main.py"), "else \"" + id + '"');
        }
    }

    void codeInTheNotesIsShownAsItWasTyped()
    {
        const Command cli;
        cli.folder.put("notes.kpad", "notes = '''<b>Test `i<n*2` and `i`.\n"
                                     "```c\n#include <a.h>\n```\n<i>'''\n" +
                                         std::string(scaling));
        QCOMPARE(cli.json("export notes.kpad --to ipynb --out out").verdict(), "0");
        const QJsonValue cell =
            QJsonDocument::fromJson(cli.folder.read("out/notebook.ipynb").c_str())["cells"][0];
        QCOMPARE(cell["source"].toVariant().toStringList().mid(2).join(""),
                 "&lt;b>Test <code>i&lt;n\\*2</code> and `i`.\n"
                 "<pre>#include &lt;a.h&gt;\n</pre>\n&lt;i>");
    }

    void helloIsShortAndHasOnlyTheHelpersThatItNeeds()
    {
        const Command cli;
        VERIFY_CONTAINS(cli.text(exportHello).out, "python3 main.py");
        const std::string program = cli.folder.read("out/main.py");
        VERIFY_CONTAINS(program, "\nn = 50000\n");
        VERIFY_CONTAINS(program, "2 * wide(a_before)");
        QVERIFY(countOf(program, "\n") < 70);
        const std::string support = cli.folder.read("out/support.py");
        VERIFY_CONTAINS(support, "def splitmix");
        QCOMPARE(countOf(support, "Picture") + countOf(support, "import math"), 0U);
    }

    void onlyAnExportsOwnUneditedFilesAreReplacedUnasked()
    {
        const Command cli;
        QCOMPARE(cli.json(exportHello).verdict(), "0");
        QCOMPARE(cli.json(exportHello + std::string(" --set n=7")).verdict(), "0");
        VERIFY_CONTAINS(cli.folder.read("out/main.py"), "\nn = 7\n");

        cli.folder.put("out/kernels.cl", "mine");
        cli.folder.put("out/notes.txt", "also mine");
        VERIFY_CONTAINS(cli.json(exportHello).verdict(),
                        "2 usage: 'out' already holds kernels.cl,");
        QCOMPARE(cli.folder.read("out/kernels.cl"), "mine");
        VERIFY_CONTAINS(cli.folder.read("out/main.py"), "\nn = 7\n");

        QCOMPARE(cli.json(exportHello + std::string(" --force")).verdict(), "0");
        VERIFY_CONTAINS(cli.folder.read("out/kernels.cl"), "twice");
        QCOMPARE(namesIn(cli.folder / "out"),
                 ".kernelpad-export kernels.cl main.py notes.txt support.py");
    }

    void aRecordThatIsDamagedOrNewerVouchesForNothing()
    {
        const Command cli;
        QCOMPARE(cli.json(exportHello).verdict(), "0");
        QVERIFY(replaceIn(cli.folder, "out/.kernelpad-export", "\"format\": 1", "\"format\": 2"));
        const std::string newer = cli.folder.read("out/.kernelpad-export");
        const std::string another = exportHello + std::string(" --set n=7");
        VERIFY_CONTAINS(cli.json(another).verdict(), "already holds main.py,");
        QCOMPARE(cli.json(another + " --force").verdict(), "0");
        QCOMPARE(cli.folder.read("out/.kernelpad-export"), newer);
        cli.folder.put("out/.kernelpad-export", "{\"files\": [");
        VERIFY_CONTAINS(cli.json(exportHello).verdict(), "already holds main.py,");
    }

    void aFailureLeavesNothingBehind()
    {
        const Command cli;
        cli.folder.put("out/kernels.cl/inside", "");
        VERIFY_CONTAINS(cli.json(exportHello + std::string(" --force")).verdict(),
                        "2 input: Can't export to 'out'. 'kernels.cl' is a folder there.");
        QCOMPARE(namesIn(cli.folder / "out"), "kernels.cl");
        cli.folder.put("file", "");
        VERIFY_CONTAINS(cli.json("export --to cpp --out file").verdict(),
                        "2 input: Can't export to 'file'.");
        VERIFY_CONTAINS(cli.json("export --to cpp --out new " +
                                 argumentFor("tests/data/notebooks/undeclared-name.kpad"))
                            .verdict(),
                        "1 build");
        VERIFY_CONTAINS(cli.json("export --to pyton --out new").verdict(),
                        "Did you mean 'python'?");
        VERIFY_CONTAINS(cli.json("export --to cpp").verdict(), "2 usage");
        QCOMPARE(namesIn(cli.folder.path()), "file out");
    }
};

KERNELPAD_TEST(VerbTest)
#include "verb_test.moc"
