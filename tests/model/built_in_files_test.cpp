#include "support/test.h"

#include <kernelpad/model/basics/built_in_files.h>
#include <kernelpad/model/source/source.h>

using namespace kernelpad;

class BuiltInFilesTest : public QObject {
    Q_OBJECT

private slots:
    void eachKernelFileIsEmbeddedByteForByte()
    {
        std::size_t count = 0;
        for (const auto& entry :
             std::filesystem::directory_iterator(test::projectFile("kernels"))) {
            if (entry.path().extension() != ".cl" && entry.path().extension() != ".h")
                continue;
            const BuiltInFile* file = findBuiltInFile(entry.path().filename().string());
            QVERIFY2(file, entry.path().c_str());
            QCOMPARE(std::string(file->text), readSourceFile(entry.path()));
            ++count;
        }
        QCOMPARE(builtInFiles().size(), count);
        QVERIFY(!findBuiltInFile("tile"));
    }

    void aProgramCanIncludeThem()
    {
        const AssembledSource assembled = assemble(ProgramSource().addText(
            "#include <kernelpad/tile.h>\n#include \"kernelpad/tile.h\"\n#include <tile.h>\n"));
        QCOMPARE(assembled.sources.size(), 2U);
        QCOMPARE(assembled.sources[1].name, "kernelpad/tile.h");
        QVERIFY(assembled.files().empty());
        VERIFY_CONTAINS(assembled.text, "} Tile;");
        QCOMPARE(assembled.text.find("} Tile;"), assembled.text.rfind("} Tile;"));
        VERIFY_CONTAINS(assembled.text, "'tile.h' file not found");
    }

    void aUsersOwnCopyComesFirst()
    {
        ProgramSource source{.includePaths = {"/mine"},
                             .overlays = {{"/mine/kernelpad/tile.h", "my tile\n"}}};
        VERIFY_CONTAINS(assemble(source.addText("#include <kernelpad/tile.h>\n")).text, "my tile");
    }
};

KERNELPAD_TEST(BuiltInFilesTest)
#include "built_in_files_test.moc"
