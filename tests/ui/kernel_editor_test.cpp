#include "support/test.h"

#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/editor/vocabulary.h>
#include <kernelpad/ui/theme/theme.h>

#include <QHelpEvent>
#include <QLabel>
#include <QMimeData>
#include <QShortcut>
#include <QSignalSpy>
#include <QToolTip>
#include <QVBoxLayout>

#include <rapidcheck.h>

#include <set>

using namespace kernelpad;
using namespace kernelpad::ui;

namespace {

class DropWindow : public QWidget {
public:
    int drops = 0;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override { event->accept(); }
    void dropEvent(QDropEvent*) override { ++drops; }
};

} // namespace

class KernelEditorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<DropWindow> window_;
    KernelEditor* editor_ = nullptr;

    void type(const QString& text)
    {
        for (const QChar character : text)
            if (character == '\n')
                press(Qt::Key_Return);
            else
                QTest::keyClicks(editor_, character);
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(editor_, key, modifiers);
    }

    long offsetOf(const char* text) const
    {
        return static_cast<long>(editor_->contents().find(text));
    }

    std::string underlined(Severity severity) const
    {
        std::string text;
        for (const ByteRange& range : editor_->marks().underlined(severity))
            text += "[" +
                    std::string(editor_->contents().data() + range.begin,
                                editor_->contents().data() + range.end) +
                    "]";
        return text;
    }

    std::string toolTipOver(const char* text) const
    {
        const QPoint point(
            static_cast<int>(editor_->send(CodeView::SCI_POINTXFROMPOSITION, 0, offsetOf(text))) +
                2,
            static_cast<int>(editor_->send(CodeView::SCI_POINTYFROMPOSITION, 0, offsetOf(text))) +
                4);
        QHelpEvent event(QEvent::ToolTip, point, editor_->mapToGlobal(point));
        QApplication::sendEvent(editor_->viewport(), &event);
        return QToolTip::text().toStdString();
    }

    std::string callTip() const
    {
        const auto* tip = editor_->findChild<QLabel*>("callTip");
        return tip->isVisible() ? tip->text().toStdString() : "";
    }

private slots:
    void init()
    {
        applyTheme(*qApp, Theme::Light);
        window_ = std::make_unique<DropWindow>();
        editor_ = new KernelEditor;
        (new QVBoxLayout(window_.get()))->addWidget(editor_);
        window_->setAcceptDrops(true);
        window_->resize(500, 300);
        window_->show();
        window_->activateWindow();
        editor_->setFocus();
        QVERIFY(QTest::qWaitForWindowActive(window_.get()));
    }

    void cleanup() { window_.reset(); }

    void anyBytesComeBackUnchangedAndUnannounced()
    {
        const QSignalSpy edits(editor_, &KernelEditor::edited);
        const auto piece = rc::gen::element<std::string>("a", "\r", "\n", "\xEF\xBB\xBF", "ö", "ä",
                                                         "\xF6", "\x80", std::string(1, '\0'));
        QVERIFY(rc::check([&] {
            std::string bytes;
            for (const std::string& one : *rc::gen::container<std::vector<std::string>>(piece))
                bytes += one;
            editor_->setBytes(bytes);
            RC_ASSERT(editor_->bytes() == bytes);
        }));
        QCoreApplication::processEvents();
        QCOMPARE(edits.size(), 0);
    }

    void editsKeepTheFilesMarkEncodingLineEndsAndTabs()
    {
        editor_->setBytes("\xEF\xBB\xBF// gr\xF6\xDF\r\n{\r\n\ta;\r\n}");
        press(Qt::Key_Down, Qt::ShiftModifier);
        press(Qt::Key_X, Qt::ControlModifier);
        press(Qt::Key_V, Qt::ControlModifier);
        editor_->goTo(3, 99);
        type("\nb;");
        QCOMPARE(editor_->bytes(), "\xEF\xBB\xBF// gr\xF6\xDF\r\n{\r\n\ta;\r\n\tb;\r\n}");
    }

    void eachUserActionIsOneEdit()
    {
        editor_->setBytes("one two");
        const QSignalSpy edits(editor_, &KernelEditor::edited);
        editor_->selectAll();
        type("x");
        QCOMPARE(edits.size(), 1);
        press(Qt::Key_Left);
        editor_->selectAll();
        editor_->cut();
        QTRY_COMPARE(edits.size(), 2);
        QVERIFY(!editor_->isUndoAvailable());
    }

    void setBytesKeepsTheViewAndPutsTheCaretAtTheChange()
    {
        const std::string lines = QByteArray("line\n").repeated(100).toStdString();
        editor_->setBytes(lines + "ö tail\n" + lines);
        QCOMPARE(editor_->selectedRange(), ByteRange());
        editor_->setDiagnostics({{Severity::Error, "", 101, 3}});
        editor_->setFirstVisibleLine(40);
        editor_->setBytes(lines + "Ķ tail\n" + lines); // the two letters share their last byte
        QCOMPARE(editor_->firstVisibleLine(), 40);
        QCOMPARE(editor_->selectedRange().begin, offsetOf(" tail"));
        QCOMPARE(underlined(Severity::Error), "[tail]");
    }

    void theWindowKeepsItsShortcuts()
    {
        for (const char* keys : {"Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z", "Ctrl+Return", "F5", "Ctrl+S",
                                 "Ctrl+L", "Ctrl+1", "Ctrl+/", "Esc"}) {
            const QShortcut shortcut{QKeySequence(keys), window_.get()};
            const QSignalSpy activated(&shortcut, &QShortcut::activated);
            QTest::keySequence(editor_, shortcut.key());
            QVERIFY2(activated.size() == 1, keys);
        }
        press(Qt::Key_1, Qt::ControlModifier);
        QCOMPARE(editor_->bytes(), "");
    }

    void aShortcutWorksWhileCompletionsShow()
    {
        const QShortcut run{Qt::CTRL | Qt::Key_Return, window_.get()};
        const QSignalSpy activated(&run, &QShortcut::activated);
        type("get_");
        QVERIFY(editor_->isListActive());
        press(Qt::Key_Return, Qt::ControlModifier);
        QCOMPARE(activated.size(), 1);
        QCOMPARE(editor_->bytes(), "get_");
    }

    void aDroppedFileReachesTheWindow()
    {
        QMimeData mime;
        mime.setUrls({QUrl::fromLocalFile("/data/a.npy")});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QDropEvent drop({50, 50}, Qt::CopyAction, &mime, Qt::LeftButton, {});
        QApplication::sendEvent(editor_->viewport(), &enter);
        QApplication::sendEvent(editor_->viewport(), &drop);
        QCOMPARE(window_->drops, 1);
        QCOMPARE(editor_->bytes(), "");
    }

    void codeIndentsItselfAsItIsTyped()
    {
        type("void f(\nint a)\n{\nif (a) // {\nb;\nfor (;;)\n{\nc;\n}\nif (a) {}");
        press(Qt::Key_Left);
        type("\nd;");
        press(Qt::Key_End, Qt::ControlModifier);
        type("\n}");
        QCOMPARE(
            editor_->bytes(),
            "void f(\n    int a)\n{\n    if (a) // {\n        b;\n    for (;;)\n    {\n        c;\n"
            "    }\n    if (a) {\n        d;\n    }\n}");
    }

    void commentsToggleOverTheSelectedLines()
    {
        const std::string text = "  a;\n\n    b;\nc;";
        editor_->setBytes(text);
        editor_->selectRange({0, offsetOf("c")});
        press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(editor_->bytes(), "  // a;\n\n  //   b;\nc;");
        press(Qt::Key_Slash, Qt::ControlModifier);
        QCOMPARE(editor_->bytes(), text);
    }

    void squigglesCoverTheTokenAndMoveWithIt()
    {
        editor_->setBytes("\xEF\xBB\xBF/* größe × 2 */ a = bad[i]\n/* \xF6\xDF */ f(\"x y\");\n  "
                          "whole line\nsin");
        editor_->setDiagnostics({{Severity::Error, "", 1, 21, "<b>undeclared"},
                                 {Severity::Error, "", 1, 27, "expected ';'"},
                                 {Severity::Warning, "", 2, 12, "odd"},
                                 {Severity::Note, "", 3, 0, "see"},
                                 {Severity::Error, "", 0, 0, "nowhere"}});
        type("\n");
        QCOMPARE(underlined(Severity::Error), "[bad][]]");
        QCOMPARE(underlined(Severity::Warning), "[\"x y\"]");
        QCOMPARE(underlined(Severity::Note), "[whole line]");
        VERIFY_CONTAINS(toolTipOver("bad"), "error: &lt;b&gt;undeclared");
        VERIFY_CONTAINS(toolTipOver("sin"), "Sine of an angle");
        editor_->setDiagnostics({});
        QCOMPARE(underlined(Severity::Error), "");
    }

    void eachKindOfWordHasItsOwnColourInBothThemes()
    {
        editor_->setBytes("__kernel float4 return get_global_id M_PI_F plain /* sin */");
        editor_->recolor();
        std::set<long> colors;
        for (const Theme theme : {Theme::Light, Theme::Dark}) {
            applyTheme(*qApp, theme);
            QCoreApplication::processEvents();
            for (const char* word :
                 {"__kernel", "float4", "return", "get_", "M_PI", "plain", "sin"})
                colors.insert(
                    editor_->send(CodeView::SCI_STYLEGETFORE,
                                  editor_->send(CodeView::SCI_GETSTYLEAT, offsetOf(word)) & 0xff));
        }
        QCOMPARE(colors.size(), 14U);
    }

    void completionOffersBuiltInsAndTheProgramsNames()
    {
        editor_->setIndex(std::make_shared<SourceIndex>(SourceIndex{{{.name = "weights"}}}),
                          "source");
        type("int weights; // weird\nwei\n = get_global_i");
        QVERIFY(editor_->isListActive());
        press(Qt::Key_Tab);
        QCOMPARE(editor_->bytes(), "int weights; // weird\nweights = get_global_id");
        type("; // get_");
        QVERIFY(!editor_->isListActive());
    }

    void enterAfterAWholeWordStartsALine()
    {
        type("float\nx");
        QCOMPARE(editor_->bytes(), "float\nx");
    }

    void theCallTipFollowsTheArgument()
    {
        type("clamp(f(a, b), ");
        VERIFY_CONTAINS(callTip(), ">T low</b>");
        type("sqrt(");
        VERIFY_CONTAINS(callTip(), "Square root");
        type("x), ");
        VERIFY_CONTAINS(callTip(), ">T high</b>");
        type("1)");
        QCOMPARE(callTip(), "");
        type(" + sin(");
        press(Qt::Key_Escape);
        QCOMPARE(callTip(), "");
    }

    void everyFunctionHasASignatureAndAnExplanation()
    {
        for (const Word& word : vocabulary()) {
            QVERIFY2(findWord(word.name) == &word, word.name.c_str());
            QVERIFY2(word.kind != WordKind::Function ||
                         (word.signature.ends_with(')') && word.explanation.ends_with('.')),
                     word.name.c_str());
        }
        QCOMPARE(findWord("convert_uchar4_sat_rte")->signature,
                 "uchar4 convert_uchar4_sat_rte(T x)");
        QVERIFY(findWord("convert_float") && !findWord("convert_float_sat"));
    }

    void typingBeyondTheEdgeOfTheScreenOpensNoList()
    {
        editor_->setBytes("");
        window_->move(20'000, 20'000);
        QTRY_VERIFY(editor_->mapToGlobal(QPoint()).x() >= 20'000);
        type("get_glo");
        QCOMPARE(editor_->bytes(), "get_glo");
        QVERIFY(!editor_->isListActive());
    }
};

KERNELPAD_TEST(KernelEditorTest)
#include "kernel_editor_test.moc"
