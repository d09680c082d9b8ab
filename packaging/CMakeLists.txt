# The programs and what a desktop needs for them, as the install component "application". Lessons,
# examples and the manual are compiled in.

# The programs find the worker, the reader and the two drivers beside themselves, so all lie in one
# folder, and bin/ has links.
set(private ${CMAKE_INSTALL_LIBEXECDIR}/kernelpad)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME application)
install(TARGETS kernelpad kernelpad-cli kernelpad-worker kernelpad-simulator kernelpad-reader
                kernelpad-intercept
        DESTINATION ${private})
file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/kernelpad)
foreach(program kernelpad kernelpad-cli)
    file(CREATE_LINK ${way}/${program} ${CMAKE_CURRENT_BINARY_DIR}/${program} SYMBOLIC)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program} TYPE BIN)
endforeach()

set(man_page ${CMAKE_CURRENT_BINARY_DIR}/kernelpad-cli.1)
add_custom_command(OUTPUT ${man_page} DEPENDS kernelpad-cli make-man-page VERBATIM
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man-page $<TARGET_FILE:kernelpad-cli> ${man_page})
add_custom_target(application ALL DEPENDS kernelpad ${man_page})

set(share ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES kernelpad.1 ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES kernelpad.desktop DESTINATION ${share}/applications)
install(FILES kernelpad-mime.xml DESTINATION ${share}/mime/packages RENAME kernelpad.xml)
install(FILES org.kernelpad.Kernelpad.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES kernelpad-cli.bash DESTINATION ${share}/bash-completion/completions RENAME kernelpad-cli)
install(FILES ../resources/icons/kernelpad.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
