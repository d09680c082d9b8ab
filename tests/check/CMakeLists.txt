kernelpad_add_tests(Kernelpad::runner)
add_dependencies(test-check kernelpad-cli)
