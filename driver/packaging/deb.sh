#!/bin/sh
# Makes a Debian package of a tree that `make install` filled: deb.sh TREE VERSION FOLDER
set -eu
umask 022
tree=$(realpath "$1") version=$2 folder=$3
docs=$tree/usr/share/doc/gpulit

strip "$tree/usr/bin/gpulit"
gzip -9n "$tree/usr/share/man/man1/gpulit.1"

# These libraries are linked statically, so their notices travel with the program.
for library in libpcre2-dev libyaml-dev libjansson-dev libxxhash-dev libexpat1-dev; do
    [ ! -e "/usr/share/doc/$library/copyright" ] ||
        install -D -m 644 "/usr/share/doc/$library/copyright" "$docs/notices/${library%-dev}"
done

# dpkg-shlibdeps works only in a folder that has a debian/control.
mkdir "$tree/debian"
: >"$tree/debian/control"
depends=$(cd "$tree" && dpkg-shlibdeps -O usr/bin/gpulit)
rm -r "$tree/debian"

size=$(du -sk "$tree" | cut -f1)
mkdir "$tree/DEBIAN"
(cd "$tree" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
cat >"$tree/DEBIAN/control" <<END
Package: gpulit
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-gpulit developers} <${DEBEMAIL:-gpulit@localhost}>
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}
Recommends: ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd
Suggests: python3
Section: devel
Priority: optional
Description: test driver for GPU kernels
 gpulit runs a folder of annotated tests as llvm-lit does, and knows about
 devices. It finds the GPUs, decides where each test can run, builds it, runs
 it, and reports a verdict for each file and device.
END
chmod -R go-w,a+rX "$tree"
dpkg-deb --root-owner-group --build "$tree" "$folder"
