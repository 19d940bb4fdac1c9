// Looks at 64 bytes at once, and gives a bit for each. Highway compiles a file that includes this
// once for each kind of processor. So this header is read several times, and has Highway's kind of
// guard.
#if defined(DTQ_BYTE_BITS) == defined(HWY_TARGET_TOGGLE)
#ifdef DTQ_BYTE_BITS
#undef DTQ_BYTE_BITS
#else
#define DTQ_BYTE_BITS
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

// The best version of a function that this processor can run. Highway's own way to choose needs its
// library, which takes 3 ms to load, because it measures the clock.
#if HWY_ARCH_X86
#define DTQ_BEST_VERSION(function)                                                             \
  []() noexcept {                                                                              \
    decltype(&HWY_STATIC_DISPATCH(function)) const wide = HWY_CHOOSE_AVX2(function);           \
    decltype(wide) widest = HWY_CHOOSE_AVX3(function);                                         \
    if (widest != nullptr && __builtin_cpu_supports("avx512bw") &&                             \
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {            \
      return widest;                                                                           \
    }                                                                                          \
    return wide != nullptr && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") \
               ? wide                                                                          \
               : &HWY_STATIC_DISPATCH(function);                                               \
  }()
#else
#define DTQ_BEST_VERSION(function) &HWY_STATIC_DISPATCH(function)
#endif

HWY_BEFORE_NAMESPACE();
namespace dtq::HWY_NAMESPACE {

class ByteBits {
 public:
  static constexpr std::size_t size = 64;

  // All 64 bytes must be readable, but only those before `end` count.
  ByteBits(const char* bytes, const char* end)
      : bytes_(reinterpret_cast<const std::int8_t*>(bytes)),
        valid_(end - bytes >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << (end - bytes)) - 1) {}

  HWY_INLINE std::uint64_t equal(char byte) const {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < size; at += Lanes(Tag())) {
      bits |= bits_of(Eq(LoadU(Tag(), bytes_ + at), Set(Tag(), byte))) << at;
    }
    return bits & valid_;
  }

  // Bytes beyond ASCII are less than any character.
  HWY_INLINE std::uint64_t less(char byte) const {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < size; at += Lanes(Tag())) {
      bits |= bits_of(Lt(LoadU(Tag(), bytes_ + at), Set(Tag(), byte))) << at;
    }
    return bits & valid_;
  }

  // From each odd quote up to the next one, which is left out. `before` is that of the 64 bytes
  // before these.
  static HWY_INLINE std::uint64_t quoted(std::uint64_t quotes, std::uint64_t before) {
    for (int shift = 1; shift < 64; shift *= 2) {
      quotes ^= quotes << shift;
    }
    return quotes ^ (0 - (before >> 63));
  }

  // The places that follow those.
  static HWY_INLINE std::uint64_t after(std::uint64_t bits, std::uint64_t before) {
    return (bits << 1) | (before >> 63);
  }

 private:
  using Tag = hwy::HWY_NAMESPACE::CappedTag<std::int8_t, size>;

  template <typename Mask>
  static HWY_INLINE std::uint64_t bits_of(Mask mask) {
    std::uint64_t bits = 0;
    StoreMaskBits(Tag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  }

  const std::int8_t* bytes_;
  std::uint64_t valid_;
};

}  // namespace dtq::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
