kernelpad_add_tests(Kernelpad::model)
