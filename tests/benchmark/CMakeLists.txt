find_package(SQLite3 REQUIRED)

kernelpad_add_tests(Kernelpad::runner SQLite::SQLite3)
add_dependencies(test-benchmark kernelpad-worker)
