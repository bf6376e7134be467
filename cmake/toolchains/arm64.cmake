# Linux on 64-bit Arm, with Debian's cross compiler and its library packages, unpacked.
include(${CMAKE_CURRENT_LIST_DIR}/Cache.cmake)
use_cross_cache(arm64)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

set(unpacked ${cross_cache}/arm64/usr)
set(ENV{PKG_CONFIG_LIBDIR} ${unpacked}/lib/aarch64-linux-gnu/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${cross_cache}/arm64)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${unpacked}/include ${unpacked}/include/aarch64-linux-gnu)
