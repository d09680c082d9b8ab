kernelpad_add_tests(Kernelpad::lessons PkgConfig::libzip)
add_dependencies(test-lessons kernelpad-worker kernelpad-intercept)
