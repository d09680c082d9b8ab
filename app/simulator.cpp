// The one function that the simulator's library exports. An OpenCL loader finds the rest through
// it.

#include <kernelpad/simulator/driver/entry.h>

extern "C" void* clGetExtensionFunctionAddress(const char* name)
{
    return kernelpad::simulator::findDriverFunction(name);
}
