/* An OpenCL driver that never finishes loading: it aborts or, with HANGS, waits for ever. */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void load(void)
{
#ifdef HANGS
    for (;;)
        pause();
#else
    fputs("firmware too old\n", stderr);
    abort();
#endif
}
