- id: ftex-lint
  name: ftex-lint
  description: Checks compressed textures, and those that a sidecar, material or image leads to.
  # A commit may touch only images or models that have no compressed texture.
  entry: ftex-lint --quiet --allow-empty
  language: system
  files: '(?i)\.(ftex|dds|ktx2|meta\.json|fmat|gltf|glb|png|jpe?g)$'
  require_serial: true
