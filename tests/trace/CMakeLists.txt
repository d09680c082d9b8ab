kernelpad_add_tests(Kernelpad::trace)
