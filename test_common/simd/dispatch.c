/* Builds one Simd table for each instruction set. A set that the host lacks gets a copy of the
 * highest supported set's table. */
#include <uv.h>

#include "test_common/simd/install.h"
#include "test_common/simd/references.h"

const FastReference ref_identity = {.flags = IS_SINGLE_OPERATION};

#define INSTALL_MODULE(module, level) install_##module##_##level(simd);
#define INSTALL_MODULES(level, unused)                                                             \
    EACH_MODULE(DECLARE_MODULE, level)                                                             \
    static void install_##level(Simd *simd) {                                                      \
        EACH_MODULE(INSTALL_MODULE, level)                                                         \
    }

#define LIST_INSTALLER(level, unused) install_##level,

EACH_ISA(INSTALL_MODULES, 0)

static uv_once_t tables_once = UV_ONCE_INIT;
static Simd tables[ISA_COUNT];

static void fill_tables(void) {
    static void (*const installers[ISA_COUNT])(Simd *) = {EACH_ISA(LIST_INSTALLER, 0)};
    Simd simd = {0};
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        /* An installer is itself compiled for its instruction set. */
        if (isa <= (int)get_host_isa()) {
            installers[isa](&simd);
            simd.isa = (Isa)isa;
        }
        tables[isa] = simd;
    }
}

const Simd *get_simd(Isa isa) {
    uv_once(&tables_once, fill_tables);
    return &tables[isa];
}
