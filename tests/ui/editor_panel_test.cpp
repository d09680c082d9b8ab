#include "support/test.h"

#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>

#include <QLabel>
#include <QTabBar>
#include <QToolButton>

using namespace kernelpad;
using namespace kernelpad::ui;

class EditorPanelTest : public QObject {
    Q_OBJECT

    std::unique_ptr<EditorPanel> panel_;
    std::vector<std::string> edits_;

    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
    }

    static void type(const QString& text) { QTest::keyClicks(QApplication::focusWidget(), text); }

    void click(const QString& name) const
    {
        for (QToolButton* button : panel_->findChildren<QToolButton*>())
            if (button->accessibleName() == name)
                return QTest::mouseClick(button, Qt::LeftButton);
        QFAIL("no such button");
    }

    QString count() const { return panel_->findChild<QLabel*>("matchCount")->text(); }

private slots:
    void init()
    {
        edits_.clear();
        panel_ = std::make_unique<EditorPanel>();
        connect(panel_.get(), &EditorPanel::sourceEdited, this,
                [this](const std::string& name, const std::string& bytes) {
                    edits_.push_back(name + ": " + bytes);
                });
        panel_->setSources({{"a.cl", "sum Sum\nsummer sum"}});
        panel_->resize(480, 300);
        panel_->show();
        panel_->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(panel_.get()));
        panel_->setFocus();
    }

    void cleanup() { panel_.reset(); }

    void tabsFollowTheSourcesAndKeepTheirEditors()
    {
        const auto* bar = panel_->findChild<QTabBar*>();
        const KernelEditor* first = panel_->currentEditor();
        panel_->setSources({{"lib/b&c.h", "b", true}, {"a.cl", "new"}, {"lib/a.cl", ""}});
        QVERIFY(bar->isVisible());
        QCOMPARE(bar->tabText(0), "b&&c.h •");
        QCOMPARE(bar->tabText(2), "lib/a.cl");
        QCOMPARE(panel_->currentEditor(), first);
        QCOMPARE(first->bytes(), "new");

        panel_->setSources({});
        panel_->findNext();
        panel_->toggleComment();
        QVERIFY(!panel_->currentEditor());
        QVERIFY(edits_.empty());
    }

    void diagnosticsAndPlacesGoToTheirOwnFile()
    {
        panel_->setDiagnostics({{Severity::Error, "b.h", 2, 3, "bad"}});
        panel_->setSources({{"a.cl", "x\nö y"}, {"b.h", "x\nö y"}});
        QVERIFY(panel_->editorOf("a.cl")->marks().underlined(Severity::Error).empty());
        QCOMPARE(panel_->editorOf("b.h")->marks().underlined(Severity::Error).size(), 1U);
        QVERIFY(!panel_->showPlace("c.h", 1, 1));
        QVERIFY(panel_->showPlace("b.h", 2, 3));
        type("z");
        QCOMPARE(edits_, std::vector<std::string>{"b.h: x\nö zy"});
    }

    void theOwnerMayEchoEachEdit()
    {
        connect(panel_.get(), &EditorPanel::sourceEdited, this,
                [this](const std::string& name, const std::string& bytes) {
                    panel_->setSources({{name, bytes, true}});
                });
        type("get_work");
        press(Qt::Key_Tab);
        type(" ");
        QCOMPARE(panel_->currentEditor()->bytes(), "get_work_dim sum Sum\nsummer sum");
    }

    void findCountsStepsAndGoesRound()
    {
        press(Qt::Key_F, Qt::ControlModifier);
        type("sum");
        QCOMPARE(count(), "1 of 4");
        press(Qt::Key_Return);
        QCOMPARE(count(), "2 of 4");
        click("Match case");
        click("Whole words only");
        QCOMPARE(count(), "2 of 2");
        press(Qt::Key_F3);
        QCOMPARE(count(), "1 of 2");
        press(Qt::Key_F3, Qt::ShiftModifier);
        QCOMPARE(panel_->currentEditor()->selectedRange(), (ByteRange{15, 18}));
        type("x");
        QCOMPARE(count(), "No matches");
        press(Qt::Key_Escape);
        QVERIFY(panel_->currentEditor()->hasFocus());
        QVERIFY(edits_.empty());
    }

    void replacingOneOrAllIsOneEditEach()
    {
        press(Qt::Key_H, Qt::ControlModifier);
        type("sum");
        press(Qt::Key_Tab);
        type("sum\\1");
        press(Qt::Key_Return);
        QCOMPARE(count(), "2 of 4");
        click("Replace all matches");
        QCOMPARE(count(), "4 replaced");
        QCOMPARE(edits_, (std::vector<std::string>{"a.cl: sum\\1 Sum\nsummer sum",
                                                   "a.cl: sum\\1\\1 sum\\1\nsum\\1mer sum\\1"}));
    }

    void zoomIsSharedByTheTabs()
    {
        panel_->setSources({{"a.cl", ""}, {"b.h", ""}});
        const int before = panel_->editorOf("b.h")->textHeight(0);
        for (int i = 0; i < 3; ++i)
            press(Qt::Key_Plus, Qt::ControlModifier);
        QVERIFY(panel_->editorOf("b.h")->textHeight(0) > before);
        press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(panel_->editorOf("b.h")->textHeight(0), before);
    }
};

KERNELPAD_TEST(EditorPanelTest)
#include "editor_panel_test.moc"
