# Releases the version in Cargo.toml. The tags point at a commit whose action.yml names the published
# image, so that users pull it; main keeps building from the Dockerfile.
name: Release

on: workflow_dispatch

permissions: {}

concurrency: release

jobs:
  name:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      version: ${{ steps.name.outputs.version }}
      image: ${{ steps.name.outputs.image }}
    steps:
      - uses: actions/checkout@v7
      - id: name
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
          if git ls-remote --exit-code --tags origin "v$version"; then
            echo "::error::v$version is released already. Raise the version in Cargo.toml."
            exit 1
          fi
          echo "version=$version" >> "$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}:$version" >> "$GITHUB_OUTPUT"

  binaries:
    needs: name
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    # A binary needs at least the glibc that it was built with, so it is built with an old one.
    container: buildpack-deps:22.04
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
      THIRDBUTTON_REPOSITORY: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: |
          curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --profile minimal
          "$HOME/.cargo/bin/cargo" build --release --locked
      - run: tar -czf "thirdbutton-$TARGET.tar.gz" LICENSE NOTICE -C target/release thirdbutton
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: thirdbutton-*.tar.gz

  images:
    needs: name
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, architecture: amd64 }
          - { runner: ubuntu-24.04-arm, architecture: arm64 }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      IMAGE: ${{ needs.name.outputs.image }}-${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build the image, and run the demo in it
        run: |
          docker build --tag "$IMAGE" --build-arg "THIRDBUTTON_REPOSITORY=$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm "$IMAGE" demo
      - name: Publish it for this architecture
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$IMAGE"

  publish:
    needs: [name, binaries, images]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      VERSION: ${{ needs.name.outputs.version }}
      IMAGE: ${{ needs.name.outputs.image }}
    steps:
      - uses: actions/checkout@v7
      - name: Publish one image for both architectures
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx imagetools create --tag "$IMAGE" "$IMAGE-amd64" "$IMAGE-arm64"
      - name: Tag an action.yml that names the image
        run: |
          digest=$(docker buildx imagetools inspect "$IMAGE" --format '{{json .Manifest}}' | jq --raw-output .digest)
          sed -i "s|^  image: Dockerfile$|  image: docker://${IMAGE%:*}@$digest|" action.yml
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "Release $VERSION" action.yml
          git push --atomic origin "HEAD:refs/tags/v$VERSION" "+HEAD:refs/tags/v${VERSION%%.*}"
      - uses: actions/download-artifact@v8
        with:
          path: binaries
          merge-multiple: true
      - name: Publish the binaries
        working-directory: binaries
        run: |
          sha256sum ./*.tar.gz > SHA256SUMS
          gh release create "v$VERSION" --verify-tag --generate-notes ./*
