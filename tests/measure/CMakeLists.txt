find_package(SQLite3 REQUIRED)

kernelpad_add_tests(Kernelpad::measure SQLite::SQLite3)
