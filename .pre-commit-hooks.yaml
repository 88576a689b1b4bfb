- id: ftex-lint
  name: ftex-lint
  description: Checks the textures that a commit adds, changes, renames or deletes, or leads to.
  entry: scripts/pre-commit-hook
  language: script
  files: |
    (?ix)
      \.(ftex|dds|ktx2?|astc|forgepak|png|jpe?g|tga|bmp|webp|tiff?|psd|exr)$
    | \.(meta\.json|fmat|gltf|glb|bin)$
    | \.(tres|tscn|escn|gdshader|shader|material|mat|terrainlayer)$
    | \.(png|jpe?g|tga|bmp|webp|tiff?|psd|exr|gltf|glb)\.(import|meta)$
    | (^|/)(pipeline\.toml|project\.godot|ProjectSettings\.asset)$
  always_run: true
  require_serial: true
