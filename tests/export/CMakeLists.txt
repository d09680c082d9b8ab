kernelpad_add_tests(Kernelpad::export)
add_dependencies(test-export kernelpad-cli)
