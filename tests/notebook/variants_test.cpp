#include "examples.h"

#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/variants.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

using Names = std::vector<std::string>;

Notebook family()
{
    return notebookOf(R"(
        params = { n = 64, tile = 4 }
        program.source = "plain"
        steps = [{ kernel = "k", global = "n" }]
        variants.tiled = { params = { tile = 16, pad = "n % 2" }, program.source = "tiled" }
        variants.wide.steps = [{ kernel = "k", global = "n / 4" }]
        sweep.tile = ["n"])");
}

} // namespace

class VariantsTest : public QObject {
    Q_OBJECT

private slots:
    void aVariantReplacesOnlyItsOwnParts()
    {
        const Notebook tiled = withVariant(family(), "tiled");
        QCOMPARE(tiled.program.source, "tiled");
        QCOMPARE(tiled.steps, family().steps);
        QCOMPARE(findNamed(tiled.params, "tile")->value, "16");
        QCOMPARE(findNamed(tiled.params, "pad")->value, "n % 2");
        QVERIFY(tiled.variants.empty());
        QCOMPARE(withVariant(family(), "main"), withVariant(family(), ""));
        VERIFY_ERROR(Usage, "Did you mean 'tiled'?", withVariant(family(), "tield"));
        VERIFY_ERROR(Usage, "has main, tiled and wide.", withVariant(family(), "other"));
    }

    void theNotebooksOwnIsListedOnlyIfItCanRunAndHasNoName()
    {
        QCOMPARE(variantNames(family()), (Names{"", "tiled", "wide"}));
        Notebook named = family();
        renameVariant(named, "", "naive");
        QCOMPARE(variantNames(named), (Names{"naive", "tiled", "wide"}));
        Notebook usurped = family();
        usurped.variants[0].name = "main";
        QCOMPARE(variantNames(usurped), (Names{"main", "wide"}));
        QCOMPARE(withVariant(usurped, "").program.source, "tiled");
        Notebook hollow = family();
        hollow.program = {};
        QCOMPARE(variantNames(hollow), (Names{"tiled", "wide"}));
        QCOMPARE(withVariant(hollow, "").program.source, "tiled");
        removeVariant(hollow, "wide");
        removeVariant(hollow, "tiled");
        QCOMPARE(hollow.program.source, "tiled");
    }

    void anEditGoesToWhereThePartLives()
    {
        Notebook notebook = family();
        editVariant(notebook, "tiled", [](Notebook& view) {
            view.program.source = "faster";
            view.steps[0].as<KernelStep>()->global = {"2 * n"};
            findNamed(view.params, "tile")->value = "32";
            findNamed(view.params, "n")->value = "128";
            view.params.push_back({"fresh", "1"});
        });
        Notebook wanted = family();
        wanted.variants[0].program->source = "faster";
        wanted.steps[0].as<KernelStep>()->global = {"2 * n"};
        wanted.variants[0].params[0].value = "32";
        wanted.params[0].value = "128";
        wanted.params.push_back({"fresh", "1"});
        QCOMPARE(formatNotebook(notebook), formatNotebook(wanted));
        QCOMPARE(withVariant(notebook, "tiled").params.back().name, "fresh");
    }

    void aNewNameReachesEveryVariantFromAny()
    {
        for (const std::string& variant : variantNames(family()))
            for (const char* name : {"n", "tile"}) {
                const auto change = [&](Notebook& notebook) { rename(notebook, name, "m", {}); };
                Notebook edited = family();
                editVariant(edited, variant, change);
                Notebook wanted = family();
                change(wanted);
                QCOMPARE(formatNotebook(edited), formatNotebook(wanted));
            }
    }

    void emptyingAPartLosesNoVariant()
    {
        Notebook notebook = family();
        editVariant(notebook, "", [](Notebook& view) { view.program.source.clear(); });
        QCOMPARE(variantNames(notebook), (Names{"main", "tiled", "wide"}));

        notebook = notebookOf("variants.small.params.n = 1");
        editVariant(notebook, "small", [](Notebook& view) { view.params.clear(); });
        QCOMPARE(variantNames(notebook), (Names{"", "small"}));
    }

    void aCopyStartsEqualAndThenGoesItsOwnWay()
    {
        Notebook notebook = family();
        QCOMPARE(copyVariant(notebook, "tiled").name, "tiled2");
        QCOMPARE(copyVariant(notebook, "tiled2").name, "tiled3");
        QCOMPARE(withVariant(notebook, "tiled2"), withVariant(notebook, "tiled"));
        editVariant(notebook, "tiled2", [](Notebook& view) { view.steps.clear(); });
        QCOMPARE(withVariant(notebook, "tiled"), withVariant(family(), "tiled"));
        VERIFY_ERROR(Input, "is called 'wide'", renameVariant(notebook, "tiled", "wide"));
        VERIFY_ERROR(Input, "is called 'main'", renameVariant(notebook, "tiled", "main"));
        VERIFY_ERROR(Input, "letters", renameVariant(notebook, "tiled", "a b"));
    }
};

KERNELPAD_TEST(VariantsTest)
#include "variants_test.moc"
