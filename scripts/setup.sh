# shellcheck shell=bash
# Shared by the other scripts: installing what is missing, and building.
# Progress goes to standard error, which leaves standard output to the server's ready line.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# Prints a Python that has the module: the system's, where its packages put them, or the user's.
python_with() {
    local python
    for python in /usr/bin/python3 python3; do
        "$python" -c "import $1" 2>/dev/null && echo "$python" && return
    done
    return 1
}

is_present() {
    local kind=${1%%:*} name=${1#*:}
    case $kind in
    command) command -v "$name" ;;
    library) pkg-config --exists "$name" ;;
    module) python_with "$name" ;;
    file) compgen -G "$name" ;;
    header) echo "#include <$name>" | cc -E - ;;
    esac >/dev/null 2>&1
}

# Of alternatives written A|B it prints the first that this release has. They are optional.
choose_packages() {
    local entry package
    for entry; do
        [[ $entry == *'|'* ]] || { echo "$entry" && continue; }
        for package in ${entry//|/ }; do
            apt-cache show "$package" 2>/dev/null | grep '^Version' >/dev/null &&
                echo "$package" && continue 2
        done
        echo "This release has none of ${entry//|/, }, so the build goes without." >&2
    done
}

# Each argument is PACKAGE=KIND:NAME: a Debian package, and the sign that it is there already.
need() {
    local missing=() as_root=() entry
    for entry; do
        is_present "${entry#*=}" || missing+=("${entry%%=*}")
    done
    [ ${#missing[@]} -eq 0 ] && return
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalent of these Debian packages: ${missing[*]}" >&2
        exit 1
    fi
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}" >&2
    # One broken source in the list need not stop the install.
    "${as_root[@]}" apt-get update -qq >&2 || true
    mapfile -t missing < <(choose_packages "${missing[@]}")
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_build_tools() {
    local llhttp=file:/usr/share/llhttp/llhttp.c
    is_present $llhttp || llhttp=library:libllhttp
    need gcc=command:cc libc6-dev=header:stdio.h meson=command:meson ninja-build=command:ninja \
        pkg-config=command:pkg-config libuv1-dev=library:libuv libcjson-dev=library:libcjson \
        libsqlite3-dev=library:sqlite3 libsodium-dev=library:libsodium \
        libutf8proc-dev=library:libutf8proc libcsv-dev=header:csv.h uthash-dev=header:uthash.h \
        libssl-dev=library:openssl libwslay-dev=header:wslay/wslay.h \
        "libllhttp-dev|node-llhttp=$llhttp" libpq-dev=library:libpq "$@"
}

quietly() {
    local output
    output=$("$@" 2>&1) && return
    echo "$output" >&2
    return 1
}

# configure NAME [MESON_OPTION]...: makes .build/NAME, and again whenever the options or the
# optional libraries have changed.
configure() {
    local folder=$root/.build/$1 stamp
    shift
    stamp="$root ${CC:-} $* $(pkg-config --list-all | grep -oE '^(check|openssl|libllhttp|libpq) ' | sort | xargs || true)"
    stamp+=" $(compgen -G /usr/share/llhttp || true) $(compgen -G /usr/include/wslay || true)"
    [ "$(cat "$folder/stamp" 2>/dev/null)" = "$stamp" ] && return
    echo "Building in $folder" >&2
    rm -rf "$folder"
    quietly meson setup "$folder" "$root" "$@"
    echo "$stamp" >"$folder/stamp"
}

# build NAME TARGET...
build() {
    quietly ninja -C "$root/.build/$1" "${@:2}"
}
