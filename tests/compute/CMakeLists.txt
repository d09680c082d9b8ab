kernelpad_add_tests(Kernelpad::compute)
