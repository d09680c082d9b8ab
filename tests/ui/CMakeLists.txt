kernelpad_add_tests(Kernelpad::ui)
