#pragma once

#include <kernelpad/model/source/source_index.h>
#include <kernelpad/protocol/client.h>

namespace kernelpad::ui {

class Session;

/// Keeps the editor's index of the program up to date. After each build of a changed source, Clang
/// reads the program in a worker of its own.
class Indexer : public QObject {
    Q_OBJECT

public:
    Indexer(Session& session, QObject* parent);

signals:
    void indexed(const std::shared_ptr<const kernelpad::SourceIndex>& index);

private:
    void follow();

    Session& session_;
    Client worker_;
    /// What the last index rests on: the sources, what #if leaves of them, and the program's keys.
    std::tuple<std::vector<SourcePart>, std::vector<SourceLine>, ProgramDef> basis_;
};

} // namespace kernelpad::ui
