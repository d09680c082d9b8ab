kernelpad_add_tests(Kernelpad::ops)
