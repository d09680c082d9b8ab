kernelpad_add_tests(Kernelpad::ops Kernelpad::trace)
add_dependencies(test-ops kernelpad-simulator)
target_sources(test-ops PRIVATE ../compute/fixtures.cpp)
set_source_files_properties(fft_reference.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
