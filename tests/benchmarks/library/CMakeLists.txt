foreach(name launch transfer)
    add_executable(bench-${name} ${name}.cpp)
    target_link_libraries(bench-${name} PRIVATE Kernelpad::compute fmt::fmt kernelpad_warnings)
endforeach()
