kernelpad_add_tests(Kernelpad::io)
add_dependencies(test-cli kernelpad-cli kernelpad)
