#pragma once

#include <kernelpad/model/source/signature.h>

#include <QTreeWidget>

namespace kernelpad::ui {

/// What each kernel of a built program uses of its device.
class KernelTable : public QTreeWidget {
    Q_OBJECT

public:
    explicit KernelTable(QWidget* parent = nullptr);

    void setKernels(const std::vector<KernelSignature>& kernels, bool knowsPrivateMemory);

signals:
    void kernelActivated(const std::string& name);
};

} // namespace kernelpad::ui
