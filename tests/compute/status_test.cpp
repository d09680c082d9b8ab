#include "support/test.h"

#include <kernelpad/compute/status.h>

using namespace kernelpad;

class StatusTest : public QObject {
    Q_OBJECT

private slots:
    void everyStandardCodeHasANameAndASentence()
    {
        for (int code = CL_MAX_SIZE_RESTRICTION_EXCEEDED; code <= CL_SUCCESS; ++code) {
            const bool defined =
                code <= CL_INVALID_VALUE || code >= CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
            QCOMPARE(statusName(code).starts_with("CL_"), defined);
            QVERIFY(statusExplanation(code).ends_with('.'));
        }
        QCOMPARE(statusName(CL_INVALID_WORK_GROUP_SIZE), "CL_INVALID_WORK_GROUP_SIZE");
    }

    void aFailureNamesTheActionTheCodeAndTheCause()
    {
        VERIFY_ERROR(Device,
                     "Listing failed with CL_PLATFORM_NOT_FOUND_KHR (-1001). No OpenCL driver",
                     checkStatus(-1001, "Listing"));
        VERIFY_ERROR(Crash, "outside its buffers", checkStatus(-9999, "Waiting"));
        VERIFY_ERROR(Device, "OpenCL status -123.", checkStatus(-123, "Waiting"));
        QCOMPARE(statusError(CL_INVALID_VALUE, "Reading").clCode(), CL_INVALID_VALUE);
    }
};

KERNELPAD_TEST(StatusTest)
#include "status_test.moc"
