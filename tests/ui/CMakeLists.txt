kernelpad_add_tests(Kernelpad::ui)
add_dependencies(test-ui kernelpad-worker kernelpad captured-program)
