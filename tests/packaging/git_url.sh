#!/bin/sh
# Builds and runs clients that get the library through FetchContent, from a repository that is all they can reach.
. "$(dirname "$0")/common.sh"

git init -q --bare -b main origin.git
git --git-dir=origin.git --work-tree=source add .
git --git-dir=origin.git --work-tree=source -c user.name=test -c user.email=test commit -q -m "A release"
rm -rf source

cmake -S client -B build -DCEEDGO_URL="file://$work/origin.git"
cmake --build build
rm -rf origin.git build/_deps/ceedgo-src
run_clients build build/_deps/ceedgo-build/lib/libceedgo.so env
