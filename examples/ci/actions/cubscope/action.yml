name: cubscope
description: Puts cubscope on the PATH and where CMake finds it. It is made once, and then cached.

# Give the archive, or else the repository, a default here, so that every job takes the same one.
inputs:
  archive:
    description: The URL of an archive from `tools/setup release`
    default: ''
  repository:
    description: The git URL of cubscope, to build it from
    default: ''
  ref:
    description: The commit to build. A branch would stay in the cache when it moves on
    default: ''
  cmake-options:
    description: For that build, such as -DCMAKE_CUDA_ARCHITECTURES=90 -DCUBSCOPE_FAMILIES=sort
    default: ''

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      shell: bash
      env:
        INPUTS: ${{ inputs.archive }} ${{ inputs.repository }} ${{ inputs.ref }} ${{ inputs.cmake-options }}
      run: |
        key=$({ echo "$INPUTS"; uname -m; cat /etc/os-release; nvcc --version; } | sha256sum)
        echo "key=cubscope-${key:0:16}" >> "$GITHUB_OUTPUT"
    # A cache is found only under the same path, and runners' temporary folders differ.
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: cubscope.tar.gz
        key: ${{ steps.build.outputs.key }}
    - name: Download or build the archive
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        REPOSITORY: ${{ inputs.repository }}
        REF: ${{ inputs.ref }}
        OPTIONS: ${{ inputs.cmake-options }}
      run: |
        if [[ -n $ARCHIVE ]]; then
          curl --fail --silent --show-error --location --output cubscope.tar.gz -- "$ARCHIVE"
        else
          source=$RUNNER_TEMP/cubscope-source
          git clone --quiet -- "${REPOSITORY:?give the input archive or repository}" "$source"
          git -C "$source" switch --quiet --detach -- "${REF:?give the input ref}"
          read -ra options <<< "$OPTIONS"
          "$source"/tools/setup release "${options[@]}"
          mv "$source"/build-release/cubscope-*.tar.gz cubscope.tar.gz
        fi
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: cubscope.tar.gz
        key: ${{ steps.build.outputs.key }}
    - name: Unpack
      shell: bash
      run: |
        mv cubscope.tar.gz "$RUNNER_TEMP" && cd "$RUNNER_TEMP"
        tar -xf cubscope.tar.gz --one-top-level=cubscope --strip-components=1
        echo "$PWD/cubscope/bin" >> "$GITHUB_PATH"
        echo "cubscope_ROOT=$PWD/cubscope" >> "$GITHUB_ENV"
        # Otherwise results name cubscope's commit.
        echo "CUBSCOPE_COMMIT=$GITHUB_SHA" >> "$GITHUB_ENV"
