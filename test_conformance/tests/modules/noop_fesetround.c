/* An LD_PRELOAD library that makes fesetround a no-op, as it is in some emulators. */
// NOLINTNEXTLINE(misc-use-internal-linkage): replaces the C library's function
int fesetround(int mode);

int fesetround(int mode) {
    (void)mode;
    return 0;
}
