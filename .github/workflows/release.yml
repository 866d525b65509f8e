# Releases the version in Cargo.toml. The tags point at a commit whose action.yml names the published
# image, so that users pull it; main keeps building from the Dockerfile.
name: Release

on: workflow_dispatch

permissions: {}

concurrency: release

jobs:
  binaries:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
      THIRDBUTTON_REPOSITORY: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup default stable && cargo build --release --locked
      - run: tar -czf "thirdbutton-$TARGET.tar.gz" LICENSE NOTICE -C target/release thirdbutton
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: thirdbutton-*.tar.gz

  publish:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v7
      - name: Name the release
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
          if git ls-remote --exit-code --tags origin "v$version"; then
            echo "::error::v$version is released already. Raise the version in Cargo.toml."
            exit 1
          fi
          echo "VERSION=$version" >> "$GITHUB_ENV"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}:$version" >> "$GITHUB_ENV"
      - name: Build the image, and run the demo in it
        run: |
          docker build --tag "$IMAGE" --build-arg "THIRDBUTTON_REPOSITORY=$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm "$IMAGE" demo
      - name: Publish the image
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$IMAGE"
      - name: Tag an action.yml that names the image
        run: |
          pinned=$(docker inspect --format '{{index .RepoDigests 0}}' "$IMAGE")
          sed -i "s|^  image: Dockerfile$|  image: docker://$pinned|" action.yml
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
