# Builds and runs the hello program as a user would: outside the checkout, with no Qt to be found.
# ROUTE is "install", for find_package, or "fetch", for FetchContent from a git URL.

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch} RESULT_VARIABLE status
                    OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT status EQUAL 0)
        file(REMOVE_RECURSE ${scratch})
        message(FATAL_ERROR "${ARGN}\nended with ${status}:\n${output}")
    endif()
    set(output "${output}" PARENT_SCOPE)
endfunction()

execute_process(COMMAND mktemp -d OUTPUT_VARIABLE scratch OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/hello/CMakeLists.txt DESTINATION ${scratch}/hello)
file(COPY_FILE ${HELLO} ${scratch}/hello/hello.cpp)

if(ROUTE STREQUAL "install")
    run(${CMAKE_COMMAND} --install ${BUILD} --component library --prefix ${scratch}/first)
    # Moving it shows that the package holds no absolute path.
    set(prefix "${scratch}/moved prefix")
    file(RENAME ${scratch}/first ${prefix})
    set(source -DCMAKE_PREFIX_PATH=${prefix})

    file(GLOB_RECURSE headers RELATIVE ${prefix}/include ${prefix}/include/*.h)
    list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
    file(WRITE ${scratch}/hello/headers.cpp ${headers})
else()
    # The working tree, not the last commit, is under test. Variables that a git hook sets would
    # point these commands at the checkout's own repository.
    foreach(variable GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
        unset(ENV{${variable}})
    endforeach()
    foreach(entry CMakeLists.txt cmake core kernels)
        if(EXISTS ${CHECKOUT}/${entry})
            file(COPY ${CHECKOUT}/${entry} DESTINATION ${scratch}/kernelpad)
        endif()
    endforeach()
    set(git git -C kernelpad -c user.name=Test -c user.email=test@example.invalid
        -c commit.gpgSign=false)
    run(${git} init --initial-branch=main)
    run(${git} add .)
    run(${git} commit --no-verify --message=Snapshot)
    set(source -DKERNELPAD_URL=file://${scratch}/kernelpad)
endif()

if(CCACHE)
    set(ENV{CMAKE_CXX_COMPILER_LAUNCHER} ${CCACHE})
    set(ENV{CCACHE_BASEDIR} ${scratch})
    set(ENV{CCACHE_NOHASHDIR} 1)
endif()
run(${CMAKE_COMMAND} -S hello -B build -G ${GENERATOR} ${source} -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_CXX_FLAGS=${FLAGS} -DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON -DCMAKE_UNITY_BUILD=ON)
run(${CMAKE_COMMAND} --build build --target hello)
if(ROUTE STREQUAL "install")
    run(${CMAKE_COMMAND} --build build --target headers)
endif()
run(${scratch}/build/hello)

file(REMOVE_RECURSE ${scratch})
if(NOT output STREQUAL "2\n4\n6\n")
    message(FATAL_ERROR "The hello program printed:\n${output}")
endif()
