- id: ftex-lint
  name: ftex-lint
  description: Checks the textures that a commit adds, changes, renames or deletes, or leads to.
  # pre-commit names only files that exist. For each that is gone, this adds the sidecars, materials
  # and models that mention its stem: the part after the last character that JSON or a URI might
  # escape. A commit may have no texture at all, hence --allow-empty.
  entry: |
    sh -c '
    stems=$(git -c core.quotePath=false diff --name-only --no-renames --diff-filter=D \
        "${PRE_COMMIT_FROM_REF:---cached}${PRE_COMMIT_FROM_REF:+...$PRE_COMMIT_TO_REF}" -- |
        grep -iE "\.(ftex|dds|ktx2|meta\.json|png|jpe?g|tga|bmp|bin)$" |
        LC_ALL=C sed "s,.*[^A-Za-z0-9._-],,; s,\.meta\.json$,.,; s,[^.]*$,,")
    { [ -z "$stems" ] || printf "%s\n" "$stems" | git grep --cached -lizF -f - -- \
        ":(icase)*.meta.json" ":(icase)*.fmat" ":(icase)*.gltf" ":(icase)*.glb"; } |
        ftex-lint --quiet --allow-empty --files-from - "$@"
    ' ftex-lint
  language: system
  files: '(?i)(\.(ftex|dds|ktx2|meta\.json|fmat|gltf|glb|png|jpe?g|tga|bmp)|(^|/)pipeline\.toml)$'
  always_run: true
  require_serial: true
