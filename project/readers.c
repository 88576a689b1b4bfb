/* The table of project readers. */
#include "project/reader.h"

extern const ftex_project_reader ftex_gltf_reader;
extern const ftex_project_reader ftex_forge_reader;
extern const ftex_project_reader ftex_godot_reader;
extern const ftex_project_reader ftex_unity_reader;

const ftex_project_reader *const ftex_readers[] = {
    &ftex_gltf_reader,
    &ftex_forge_reader,
    &ftex_godot_reader,
    &ftex_unity_reader,
};
const size_t ftex_reader_count = FTEX_COUNT(ftex_readers);
