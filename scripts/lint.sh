#!/bin/sh
# lint.sh lint|format: what `./dev lint` and `./dev format` run, once build/test is configured.
set -eu
cd "$(dirname "$0")/.."

tools=build/lint
python_tools='ruff==0.17.8 mypy==2.5.0'
node_tools='eslint@9.39.1 @eslint/js@9.39.1 typescript@5.9.3 @types/node@18.19.130'

# shellcheck disable=SC2086 # lists of package names are split on purpose
install_tools() {
    [ "$(cat $tools/installed 2>/dev/null)" = "$python_tools $node_tools" ] && return
    echo "dev: installing $python_tools $node_tools in $tools" >&2
    python3 -m venv $tools
    $tools/bin/pip install --quiet --disable-pip-version-check $python_tools
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix $tools $node_tools
    echo "$python_tools $node_tools" >$tools/installed
}

sources() {
    git ls-files --cached --others --exclude-standard -- "$@" ':!tests/fuzz/seeds'
}

# Files for other systems, and the examples, are not in this build's compilation database.
compiled_sources() {
    sources '*.c' | while read -r file; do
        if grep -qF "/$file\"" build/test/compile_commands.json; then echo "$file"; fi
    done
}

step() {
    echo "== $1"
}

install_tools
if [ "$1" = format ]; then
    sources '*.c' '*.h' | xargs clang-format -i
    $tools/bin/ruff check --quiet --select I --fix
    $tools/bin/ruff format
    exit
fi

step clang-format
sources '*.c' '*.h' | xargs clang-format --dry-run --Werror
step 'layers and names'
python3 scripts/check_layers.py
if [ "$(uname)" = Linux ]; then
    step 'system calls on arm64'
    sources '*/platform/linux/*.c' | xargs aarch64-linux-gnu-gcc -fsyntax-only -std=c11 \
        -D_GNU_SOURCE -Isrc -Wall -Wextra -Werror -Wno-missing-field-initializers
fi
step shellcheck
sources dev .ci/run '*.sh' | xargs shellcheck --external-sources
step ruff
$tools/bin/ruff format --check --quiet
$tools/bin/ruff check --quiet
step mypy
sources 'hooks/*.py' 'bench/*.py' 'scripts/*.py' | xargs $tools/bin/mypy
step eslint
sources '*.js' '*.cjs' '*.mjs' | NODE_PATH=$PWD/$tools/node_modules \
    xargs $tools/node_modules/.bin/eslint --config scripts/eslint.config.cjs --max-warnings 0
step tsc
$tools/node_modules/.bin/tsc --project hooks/node --typeRoots $tools/node_modules/@types
step 'joined hooks'
python3 scripts/check_hook_names.py hooks/python/*.py
$tools/bin/ruff check --quiet --select F build/test/hooks/python/sitecustomize.py
$tools/bin/mypy build/test/hooks/python/sitecustomize.py
NODE_PATH=$PWD/$tools/node_modules $tools/node_modules/.bin/eslint \
    --config scripts/eslint.config.cjs --max-warnings 0 build/test/hooks/node/sentinelgate-parts.js
$tools/node_modules/.bin/tsc --project hooks/node/tsconfig.joined.json \
    --typeRoots $tools/node_modules/@types
step clang-tidy
compiled_sources | xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 8 \
    clang-tidy --quiet -p build/test --extra-arg=-fno-caret-diagnostics
