kernelpad_add_tests(Kernelpad::expr)
