#pragma once

#include <kernelpad/protocol/array_files.h>

#include <QLockFile>
#include <QTemporaryDir>

namespace kernelpad {

inline constexpr auto scratchPrefix = "kernelpad-scratch-";

/// A front end's temporary folder, which its workers share. It is removed with this object, and
/// making one clears those that killed processes left.
class Scratch {
public:
    Scratch();

    QString path() const { return folder_.path(); }
    ArrayFiles& arrays() { return arrays_; }
    /// Makes the folder again if something has removed it, as cleaners of old files do.
    void restore();

private:
    QTemporaryDir folder_;
    QLockFile lock_;
    ArrayFiles arrays_;
};

} // namespace kernelpad
