kernelpad_add_tests(Kernelpad::protocol)
add_dependencies(test-protocol kernelpad-worker)
