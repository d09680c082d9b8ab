kernelpad_add_layer(model)
target_link_libraries(kernelpad_model PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(kernelpad_model PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)

# The text of kernels/, for built_in_files.cpp.
set(folder ${PROJECT_SOURCE_DIR}/kernels)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded/kernels.inc)
set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cl ${folder}/*.h)
list(TRANSFORM names PREPEND ${folder}/ OUTPUT_VARIABLE files)
add_custom_command(OUTPUT ${embedded} DEPENDS ${files} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DNAMES=${names}" -DOUTPUT=${embedded} -P ${script})
target_sources(kernelpad_model PRIVATE ${embedded})
target_include_directories(kernelpad_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
