foreach(name no-display wayland)
    add_test(NAME desktop.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name} $<TARGET_FILE:kernelpad>
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(desktop.${name} PROPERTIES TIMEOUT 600)
endforeach()
