# add_ftex_lint_test(NAME ARGUMENT...) adds a CTest test that runs ftex-lint in the current source
# folder. It leaves NAME.xml (JUnit) and pictures in NAME-previews/ in the current build folder.
find_program(FTEX_LINT ftex-lint REQUIRED)

function(add_ftex_lint_test name)
  add_test(NAME "${name}"
           COMMAND "${FTEX_LINT}" --output "junit=${CMAKE_CURRENT_BINARY_DIR}/${name}.xml"
                   --previews "${CMAKE_CURRENT_BINARY_DIR}/${name}-previews" ${ARGN}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()
