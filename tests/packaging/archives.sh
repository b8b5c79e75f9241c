#!/bin/sh
# Packages a copy of the source and deletes it. Then it moves the unpacked prefix, and builds and runs against that.
. "$(dirname "$0")/common.sh"

cmake -S source -B build -DCEEDGO_TESTS=OFF
cmake --build build --target package
mkdir archives unpacked
mv build/ceedgo[-_]*.* archives
rm -rf source build

tar -C unpacked -xf archives/*.tar.gz
mv unpacked/ceedgo-* moved
prefix=$work/moved
library=$prefix/lib/libceedgo.so
if grep -r -l -e "$work" -e "$1/" "$prefix"; then exit 1; fi
[ -z "$(find "$prefix" -xtype l)" ]
[ "$(find "$prefix/lib" -type f -size +100k | wc -l)" = 1 ]

cmake -S client -B by_cmake -DCMAKE_PREFIX_PATH="$prefix"
cmake --build by_cmake
run_clients by_cmake "$library" env

mkdir by_pkg_config
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
# shellcheck disable=SC2046 # one word per flag
cc client/client.c $(pkg-config --cflags --libs ceedgo) -ldl -o by_pkg_config/c_client
# shellcheck disable=SC2046
c++ client/client.cpp $(pkg-config --cflags --libs ceed) -ldl -o by_pkg_config/cxx_client
run_clients by_pkg_config "$library" "$prefix/bin/ceedgo" run --

if [ -e /etc/debian_version ]; then
  dpkg-deb --field archives/*.deb Depends | grep libffi
  dpkg-deb --extract archives/*.deb root
  [ -f root/etc/OpenCL/vendors/ceedgo.icd ]
  run_clients by_pkg_config root/usr/lib/libceedgo.so root/usr/bin/ceedgo run --
fi
