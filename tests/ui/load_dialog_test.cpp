#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/ui/loader/load_dialog.h>

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

class LoadDialogTest : public QObject {
    Q_OBJECT

    const Folder folder_;
    Scratch scratch_;

    /// The optional fields that are shown once the file has been looked at.
    static QStringList fieldsOf(const LoadDialog& dialog)
    {
        const auto* status = dialog.findChild<QLabel*>("status");
        QStringList shown;
        if (QTest::qWaitFor([&] { return status->text() != "Reading…"; }, 60'000))
            for (const char* name : {"channels", "delimiter", "offset"})
                if (dialog.findChild<QWidget*>(name)->isVisibleTo(&dialog))
                    shown << name;
        return shown;
    }

private slots:
    void theFieldsFollowWhatTheFileHolds()
    {
        const std::string binary("\0\1\2\3\4\5\6\7", 8);
        for (const auto& [name, bytes, fields] :
             {std::tuple("a.dat", binary, QStringList{"offset"}),
              {"b.dat", "1 2\n3 4\n", {"delimiter", "offset"}},
              {"c.csv", "1,2\n3,4\n", {"delimiter"}},
              {"d.RAW", binary, {"offset"}}}) {
            folder_.put(name, bytes);
            QCOMPARE(fieldsOf({{}, folder_.path(), name, "", scratch_, nullptr}), fields);
        }
    }

    void aBinaryDatLoadsPastItsHeader()
    {
        folder_.put("e.dat", std::string("\0\1\2\3\4\5\6\7", 8));
        const LoadDialog dialog({}, folder_.path(), "e.dat", "", scratch_, nullptr);
        QVERIFY(fieldsOf(dialog).contains("offset"));
        const auto* status = dialog.findChild<QLabel*>("status");
        VERIFY_CONTAINS(status->text().toStdString(), "Choose its dtype");
        auto* dtype = dialog.findChild<QComboBox*>("dtype");
        dtype->setCurrentText("uint8");
        QTest::keyClicks(dialog.findChild<QLineEdit*>("offset"), "3");
        QTRY_VERIFY_WITH_TIMEOUT(dialog.findChild<QPushButton*>("load")->isEnabled(), 60'000);
        QCOMPARE(status->text(), "uint8[5] (raw, from byte 3)");
    }
};

KERNELPAD_TEST(LoadDialogTest)
#include "load_dialog_test.moc"
