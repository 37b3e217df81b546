// Refuses code that was built for another ABI number, wherever the linker and the loader would not say why.
#include <falx/abi/runtime/stamp.hpp>

#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#define FALX_TEXT(number) FALX_QUOTE(number)
#define FALX_REMEDY                                                                                          \
  "was built with another version of Falx, and this one has ABI " FALX_TEXT(FALX_ABI) ": rebuild it"

extern "C" const char FALX_STAMP = FALX_ABI;

namespace falx::runtime {
namespace {

/// A shared library brings along the libfalx.so that it was built for, and would hand our objects to that.
[[gnu::constructor]] void refuse_other_libraries() {
  dl_iterate_phdr(
      [](dl_phdr_info *object, std::size_t /*size*/, void * /*data*/) {
        std::string_view name = object->dlpi_name;
        name.remove_prefix(name.rfind('/') + 1);
        if (name.starts_with("libfalx.so.") && name != "libfalx.so." FALX_TEXT(FALX_ABI)) {
          std::fprintf(stderr, "falx: the part of this program that needs %s " FALX_REMEDY "\n",
                       object->dlpi_name);
          std::_Exit(EXIT_FAILURE);
        }
        return 0;
      },
      nullptr);
}

} // namespace

// Falx 0.1 put no stamp in its objects, so they are known by what they call. They fail to link, since every
// export has a new name, and GNU ld adds this text to its errors.
#define FALX_REFUSE(symbol)                                                                                  \
  asm(".pushsection .gnu.warning." symbol "\n.asciz \"this object " FALX_REMEDY "\"\n.popsection");
#define FALX_OLD_REGISTRATION "_ZN4falx7runtime19kernel_registrationC1ERNS_3abi17kernel_descriptorE"

FALX_REFUSE(FALX_OLD_REGISTRATION)
FALX_REFUSE("_ZN4falx7runtime7releaseEPNS0_11queue_stateE")
FALX_REFUSE("_ZN4falx7runtime7releaseEPNS0_11event_stateE")
FALX_REFUSE("_ZN4falx7runtime7releaseEPNS0_13context_stateE")
FALX_REFUSE("_ZN4falx7runtime12new_identityEv")
FALX_REFUSE("_ZN4falx7runtime11array_bytesEPKmim")
FALX_REFUSE("_ZN4falx7runtime13select_deviceEPFiPKvRKN4sycl6deviceEES2_")
FALX_REFUSE("_ZN4sycl13aligned_allocEmmRKNS_5queueENS_3usm5allocERKNS_13property_listE")
FALX_REFUSE("_ZN4sycl4freeEPvRKNS_5queueE")
FALX_REFUSE("_ZN4sycl6deviceC1Ev")
FALX_REFUSE("_ZN4sycl6device11get_devicesENS_4info11device_typeE")
FALX_REFUSE("_ZN4sycl8platform13get_platformsEv")
FALX_REFUSE("_ZNK4sycl5event4waitEv")
FALX_REFUSE("_ZNK4sycl5queue4waitEv")
FALX_REFUSE("_ZNK4sycl5queue10get_deviceEv")
FALX_REFUSE("_ZTIN4sycl9exceptionE")

// `dlopen` may load a library of Falx 0.1 long after the check above. It calls the first of these for each of
// its kernels as it loads, and the second before it submits anything.

[[noreturn]] FALX_EXPORT_C void refuse_registration() asm(FALX_OLD_REGISTRATION);
[[noreturn]] FALX_EXPORT_C void refuse_submission() asm("_ZN4falx7runtime10open_groupERNS0_11queue_stateE");

void refuse_registration() {
  std::fputs("falx: a library that this program loads " FALX_REMEDY "\n", stderr);
  std::_Exit(EXIT_FAILURE);
}

void refuse_submission() { refuse_registration(); }

} // namespace falx::runtime
