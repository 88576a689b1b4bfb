# Add to .gitlab-ci.yml, and set the CI/CD variable FTEX_TOOLS_URL to the address of
# ftex-tools-VERSION-linux-x86_64.tar.gz.
textures:
  image: buildpack-deps:bookworm-curl
  # parallel: 4 spreads the work over four machines
  # Whoever can write to this cache can change verdicts. Protected branches have one of their own.
  cache:
    key: ftex-$CI_NODE_INDEX
    paths: [.ftex-cache]
    when: always
  script:
    - tools=$(mktemp -d)
    - curl -fsSL "$FTEX_TOOLS_URL" | tar -xz -C "$tools" --strip-components=1
    - >
      "$tools/bin/ftex-lint" --shard "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}"
      --output gitlab=ftex-report/quality.json --output junit=ftex-report/junit.xml
      --cache-dir .ftex-cache --previews ftex-report assets
  artifacts:
    when: always
    paths: [ftex-report]
    reports:
      codequality: ftex-report/quality.json
      junit: ftex-report/junit.xml
