/* What Godot's import does to the materials and images of a glTF model. */
#ifndef FTEX_PROJECT_GODOT_MODELS_H
#define FTEX_PROJECT_GODOT_MODELS_H

#include "project/reader.h"

/* The reader's `import_model`. */
void ftex_godot_import_model(ftex_asset *model, ftex_model_part *materials, size_t material_count,
                             ftex_model_part *images, size_t image_count);

/* A material that replaces or overrides one of a model's is drawn on that model's meshes. So if any
 * mesh has reversed tangents under this image, a slot whose mesh is not known does not say which
 * green is right. */
void ftex_godot_inherit_tangents(const ftex_asset *image, ftex_description *description);

#endif
