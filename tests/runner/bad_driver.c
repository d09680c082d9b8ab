/* An OpenCL driver that never finishes loading: it aborts or, with HANGS, makes a temporary file and
 * waits for ever. */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void load(void)
{
#ifdef HANGS
    const char* folder = getenv("TMPDIR");
    if (folder && chdir(folder) == 0)
        close(creat("hung-driver.tmp", 0600));
    for (;;)
        pause();
#else
    fputs("firmware too old\n", stderr);
    abort();
#endif
}
