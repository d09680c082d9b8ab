// The one function that the capturing library exports. An OpenCL loader finds the rest through it.

#include <kernelpad/intercept/drivers.h>

extern "C" void* clGetExtensionFunctionAddress(const char* name)
{
    return kernelpad::intercept::findDriverFunction(name);
}
