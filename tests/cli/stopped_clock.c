// Loaded before the OpenCL loader, this makes every driver one whose profiling times are all zero.

#include <stddef.h>
#include <string.h>

int clGetEventProfilingInfo(void* event, unsigned name, size_t size, void* value, size_t* given)
{
    (void)event;
    (void)name;
    memset(value, 0, size);
    if (given)
        *given = size;
    return 0;
}
