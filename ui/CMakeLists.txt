find_package(QCustomPlotQt6 REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

kernelpad_add_layer(ui)
kernelpad_use_moc(kernelpad_ui)
target_link_libraries(kernelpad_ui PUBLIC
    Kernelpad::export Kernelpad::lessons
    Qt6::Widgets Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6 ${QSCINTILLA_LIBRARY})
target_precompile_headers(kernelpad_ui PRIVATE <QtWidgets> <qcustomplot.h> <fmt/core.h>)
kernelpad_optimise_lightly(kernelpad_ui)
# These go through an array's elements, or a picture's pixels.
file(GLOB loops CONFIGURE_DEPENDS plots/reduction/*.cpp plots/map_image.cpp)
set_source_files_properties(${loops} PROPERTIES
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(kernelpad_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})

file(GLOB manual CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.kpad ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(kernelpad_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
                 FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
                       ${PROJECT_SOURCE_DIR}/LICENSE ${manual})
