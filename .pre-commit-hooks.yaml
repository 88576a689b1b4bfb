- id: ftex-lint
  name: ftex-lint
  description: Checks the textures that a commit adds, changes, renames or deletes, or leads to.
  entry: scripts/pre-commit-hook
  language: script
  files: |
    (?ix)
      \.(ftex|dds|ktx2?|astc|forgepak|png|jpe?g|tga|bmp|webp|tiff?)$
    | \.(meta\.json|fmat|gltf|glb|bin)$
    | \.(import|tres|tscn|escn|gdshader|gdshaderinc|shader)$
    | \.(meta|mat|terrainlayer|shadergraph)$
    | (^|/)(pipeline\.toml|project\.godot|ProjectSettings\.asset)$
  always_run: true
  require_serial: true
