#include "support/folder.h"
#include "support/test.h"

#include <kernelpad/model/system/memory.h>

using namespace kernelpad;

class MemoryTest : public QObject {
    Q_OBJECT

private slots:
    void theTightestLimitDecidesWhatIsFree()
    {
        const test::Folder root;
        QCOMPARE(freeMemory(root.path()), SIZE_MAX);
        root.put("proc/meminfo", "MemTotal:   900 kB\nMemFree:   10 kB\nMemAvailable:   800 kB\n");
        QCOMPARE(freeMemory(root.path()), 800U * 1024);

        root.put("proc/self/cgroup", "1:name=systemd:/other\n0::/class/one student\n");
        root.put("sys/fs/cgroup/class/one student/memory.max", "max\n");
        QCOMPARE(freeMemory(root.path()), 800U * 1024);
        root.put("sys/fs/cgroup/class/memory.max", "5000\n");
        root.put("sys/fs/cgroup/class/memory.stat", "anon 1000\nfile 3500\nshmem 200\n");
        QCOMPARE(freeMemory(root.path()), 3800U);
        root.put("sys/fs/cgroup/class/one student/memory.max", "300\n");
        QCOMPARE(freeMemory(root.path()), 300U);
    }

    void aContainerSeesItsOwnGroupAsTheRoot()
    {
        const test::Folder root;
        root.put("proc/self/cgroup", "0::/\n");
        root.put("sys/fs/cgroup/memory.max", "5000\n");
        QCOMPARE(freeMemory(root.path()), 5000U);
        root.put("sys/fs/cgroup/memory.stat", "anon 5001\n");
        QCOMPARE(freeMemory(root.path()), 0U);
    }
};

KERNELPAD_TEST(MemoryTest)
#include "memory_test.moc"
