#include <kernelpad/engine/engine.h>
#include <kernelpad/protocol/scratch.h>

#include <cstdio>

int main(int argc, char** argv)
{
    if (argc != 2 || !QFileInfo(argv[1]).fileName().startsWith(kernelpad::scratchPrefix)) {
        std::fputs("kernelpad-worker is started by kernelpad and kernelpad-cli, not by hand.\n",
                   stderr);
        return 2;
    }
    // A driver's compiler that is killed leaves its temporary files, so they go with ours.
    qputenv("TMPDIR", argv[1]);
    kernelpad::Channel channel(argv[1]);
    kernelpad::serve(channel);
}
