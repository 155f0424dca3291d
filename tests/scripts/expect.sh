# shellcheck shell=bash
# Moves to a folder that is removed at exit, and checks how commands end. Their output is left in `log`.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

# expect STATUS TEXT COMMAND...
expect() {
    local status=0
    "${@:3}" >log 2>&1 || status=$?
    cat log
    [ $status -ne 77 ] || exit 77
    [ $status -eq "$1" ] && grep -qF -- "$2" log && return
    echo "FAILED: wanted status $1 and '$2' from ${*:3}" >&2
    exit 1
}

# needs_image_files COMMAND...: skips the rest of the test if this example was built to read none.
needs_image_files() {
    "$@" >log 2>&1 || ! grep 'built without GraphicsMagick' log || exit 77
}
