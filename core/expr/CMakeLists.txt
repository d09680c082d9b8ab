find_package(pegtl 3 REQUIRED)

kernelpad_add_layer(expr)
target_link_libraries(kernelpad_expr PUBLIC Kernelpad::model PRIVATE taocpp::pegtl)
# The grammar uses all of PEGTL's short names.
set_source_files_properties(internal/grammar.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Fused multiply-adds would make generated arrays differ between processors.
    target_compile_options(kernelpad_expr PRIVATE -ffp-contract=off)
    # GCC's -O2 doesn't vectorise the loops over a block, and position-independent code would keep
    # it from inlining into them.
    target_compile_options(kernelpad_expr PRIVATE
        $<$<CONFIG:Release>:-O3> $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endif()
