# shellcheck shell=bash
# What the scripts share: installing packages, and configuring a build.

# What only some of the tests need.
# shellcheck disable=SC2034
optional_packages=(pkg-config libgraphicsmagick1-dev graphicsmagick libopencv-imgproc-dev libdlpack-dev libopenmpi-dev
    openmpi-bin clang libclang-rt-dev cmake git)

have() {
    command -v "$1" >/dev/null
}

# The driver's device files: on Linux, on a Jetson and under WSL.
have_gpu() {
    [ -e /dev/nvidiactl ] || [ -e /dev/nvgpu ] || [ -e /dev/dxg ]
}

# With no GPU to ask, compile for the one that kiln is tuned on.
local_arch() {
    if have_gpu; then echo native; else echo 90; fi
}

# unoptimised NVCC: the flag that skips the optimiser, and so four fifths of a compile, if that nvcc has it.
unoptimised() {
    [[ $("$1" --help) != *--Ofast-compile* ]] || echo --Ofast-compile=max
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

have_header() {
    have cc && echo "#include <$1>" | cc -E - >/dev/null 2>&1
}

have_fuzzer() {
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' | clang -x c -fsanitize=fuzzer -o /dev/null - 2>/dev/null
}

# Whether what a Debian package provides is here, however it was installed.
is_provided() {
    case $1 in
    gcc) have_header stdio.h ;;
    g++) have c++ ;;
    python3-pip) python3 -m pip --version >/dev/null 2>&1 ;;
    ninja-build) have ninja ;;
    libcmocka-dev) have_header cmocka.h ;;
    libgraphicsmagick1-dev) pkg-config --exists GraphicsMagick 2>/dev/null ;;
    graphicsmagick) have gm ;;
    libdlpack-dev) have_header dlpack/dlpack.h ;;
    libopenmpi-dev) have mpicc && mpicc -E -include mpi.h - </dev/null >/dev/null 2>&1 ;;
    libclang-rt-dev) have_fuzzer ;;
    openmpi-bin) have mpirun ;;
    libopencv-imgproc-dev) [ -d /usr/include/opencv4/opencv2/imgproc ] ;;
    *) have "$1" ;;
    esac
}

# Installs those of the packages that are missing. If it can't, it prints the command and fails.
need_packages() {
    local package missing=() as_root=()
    for package; do
        is_provided "$package" || missing+=("${package/#gcc/build-essential}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if ! have apt-get; then
        echo "Please install your system's equivalents of these Debian packages: ${missing[*]}" >&2
        return 1
    fi
    if [ "$(id -u)" -ne 0 ]; then
        as_root=(sudo)
        if ! have sudo || ! { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v -p "Password, to install ${missing[*]}: "; }; }; then
            echo "Some packages are missing, and installing them needs root. Please run:" >&2
            echo "    sudo apt-get update && sudo apt-get install ${missing[*]}" >&2
            return 1
        fi
    fi
    echo "Installing ${missing[*]}"
    quietly "${as_root[@]}" apt-get update &&
        quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# configure FOLDER OPTION...: sets up a build of the project at $root, or changes its options.
configure() {
    local folder=$1 again=() header
    shift
    [ ! -e "$folder/build.ninja" ] || again=(--reconfigure)
    quietly meson setup "${again[@]}" "$folder" "${root:?}" "$@" || return

    # Meson 1.0 doesn't know which headers a .cu file includes.
    while IFS= read -r header; do
        find "$folder" -name '*.cu.o' ! -newer "$header" -delete
    done < <(find "$root/include" "$root/tests" "$root/examples" -name '*.h')
}
