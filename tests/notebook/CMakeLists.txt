kernelpad_add_tests(Kernelpad::notebook)
