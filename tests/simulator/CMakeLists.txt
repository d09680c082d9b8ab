kernelpad_add_tests(Kernelpad::lessons)
add_dependencies(test-simulator kernelpad-worker)
