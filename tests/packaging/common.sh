# Copies the checkout in $1 to source/ in a new directory outside it, and the client to client/, and goes there.
set -eux

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source"
tar -C "$1" --exclude='./.*' --exclude=./build --exclude-tag-all=CMakeCache.txt -c . | tar -C "$work/source" -x
cd "$work"
cp -r source/tests/packaging/client client

# Each client prints the file that served it.
run_clients() {
  directory=$1 library=$2
  shift 2
  for program in c_client cxx_client; do
    served_by=$("$@" "$directory/$program")
    [ "$(realpath "$served_by")" = "$(realpath "$library")" ]
  done
}
