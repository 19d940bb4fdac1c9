/*
 * Probes for your own program, in C11 or C++11 and later. Link with `pkg-config --libs dtq-probe`,
 * or with the CMake target dtq::probe.
 *
 *   DTQ_PROBE(shop, order, "id", id, "item", name);
 *     Fires app:shop::order, with args->id and args->item. It takes up to eight arguments, each a
 *     string literal for its name and then an expression, which is evaluated only while the probe
 *     is on. That may be an integer, a pointer, a float, a double, a C string, or in C++ anything
 *     like a std::string. A `char *` is read as a string: cast a buffer to `void *`.
 *
 *   DTQ_PROBE_KEYWORDS(shop, refund, "billing rare", "id", id);
 *     The same, with words by which `dtq probes` can switch a group of probes.
 *
 *   DTQ_PROBE_SCOPE(shop, checkout, "id", id);
 *   DTQ_PROBE_SCOPE_KEYWORDS(shop, checkout, "billing", "id", id);
 *     C++ only. Fires checkout_begin here, with the arguments, and checkout_end when the scope is
 *     left, with none.
 *
 *   if (DTQ_PROBE_ENABLED(shop, order)) { ... }
 *     Whether the probe is on, for work that only its arguments need.
 *
 * A probe takes no lock, allocates nothing and keeps errno, so it may be in a signal handler. Each
 * is also a USDT probe. With DTQ_NPROBE defined they compile to nothing, and need no library.
 *
 * Names in which an underscore comes last are not part of the interface.
 */
#ifndef DTQ_PROBE_H
#define DTQ_PROBE_H

/* What these macros expand to must not set off the warnings that a program has chosen. */
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#define DTQ_PROBE(provider, ...) DTQ_PLAIN_(DTQ_SITE_, provider, __VA_ARGS__, )
#define DTQ_PROBE_KEYWORDS(provider, name, ...) DTQ_SITE_(provider, name, __VA_ARGS__, )
#define DTQ_PROBE_ENABLED(provider, name) DTQ_ENABLED_(provider, name)
#ifdef __cplusplus
#define DTQ_PROBE_SCOPE(provider, ...) DTQ_PLAIN_(DTQ_SCOPE_, provider, __VA_ARGS__, )
#define DTQ_PROBE_SCOPE_KEYWORDS(provider, name, ...) DTQ_SCOPE_(provider, name, __VA_ARGS__, )
#endif

/* The library's side. Compiled programs depend on it, so it can only be added to. */

#define DTQ_INTEGER_ 1
#define DTQ_UNSIGNED_ 2
#define DTQ_POINTER_ 3
#define DTQ_STRING_ 4
#define DTQ_FLOAT_ 5
#define DTQ_DOUBLE_ 6

#ifdef __cplusplus
#define DTQ_NOEXCEPT_ noexcept
extern "C" {
#else
#define DTQ_NOEXCEPT_
#endif

struct dtq_probe_value_ {
  /* A float has the bits of the double that equals it. */
  uint64_t bits;
  /* Of a string. SIZE_MAX if it ends at a NUL. */
  size_t size;
};

struct dtq_probe_site_ {
  /* Not zero while the probe is on. Until the site is first reached it points to `text`. */
  const char* gate;
  /* "PROVIDER:NAME:KEYWORDS:ARGUMENT,ARGUMENT,", or only "PROVIDER:NAME". */
  const char* text;
  /* Four bits for each argument, the first lowest. */
  uint32_t types;
  uint32_t entry;
  /* Of the copy of the library that `entry` is of. A process may hold several. */
  void (*fire)(const struct dtq_probe_site_*, const struct dtq_probe_value_*) DTQ_NOEXCEPT_;
};

/* Fills in the site, and says whether its probe is on. */
int dtq_probe_register_(struct dtq_probe_site_* site) DTQ_NOEXCEPT_;

#ifdef __cplusplus
}
#endif

/* Types and values. A type of 0 is one that cannot be passed whole. */

static inline struct dtq_probe_value_ dtq_probe_bits_(uint64_t bits) {
  const struct dtq_probe_value_ value = {bits, SIZE_MAX};
  return value;
}

static inline struct dtq_probe_value_ dtq_probe_real_(double real) {
  uint64_t bits;
  __builtin_memcpy(&bits, &real, sizeof bits);
  return dtq_probe_bits_(bits);
}

static inline int dtq_probe_is_on_(struct dtq_probe_site_* site) {
  const char* gate = __atomic_load_n(&site->gate, __ATOMIC_ACQUIRE);
  return gate == site->text ? dtq_probe_register_(site)
                            : __atomic_load_n(gate, __ATOMIC_RELAXED) != 0;
}

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

namespace dtq_probe_ {

template <typename T, bool = std::is_enum<T>::value>
struct number {
  typedef T type;
};

template <typename T>
struct number<T, true> : std::underlying_type<T> {};

template <typename T, typename = void>
struct argument {
  static constexpr uint32_t type = 0;
  static dtq_probe_value_ value(const T&);
};

template <typename T>
struct argument<T,
                typename std::enable_if<std::is_integral<typename number<T>::type>::value>::type> {
  static constexpr uint32_t type =
      sizeof(T) > 8                                                         ? 0
      : sizeof(T) == 8 && std::is_unsigned<typename number<T>::type>::value ? DTQ_UNSIGNED_
                                                                            : DTQ_INTEGER_;
  static dtq_probe_value_ value(T x) { return dtq_probe_bits_(static_cast<uint64_t>(x)); }
};

template <typename T>
struct argument<T, typename std::enable_if<std::is_floating_point<T>::value>::type> {
  static constexpr uint32_t type = sizeof(T) == 4 ? DTQ_FLOAT_ : sizeof(T) == 8 ? DTQ_DOUBLE_ : 0;
  static dtq_probe_value_ value(T x) { return dtq_probe_real_(static_cast<double>(x)); }
};

template <typename T>
struct argument<T*> {
  static constexpr uint32_t type =
      std::is_same<const T, const char>::value ? DTQ_STRING_ : DTQ_POINTER_;
  static dtq_probe_value_ value(T* x) { return dtq_probe_bits_(reinterpret_cast<uintptr_t>(x)); }
};

template <>
struct argument<decltype(nullptr)> : argument<void*> {};

template <typename T>
struct argument<
    T, typename std::enable_if<std::is_same<typename T::traits_type::char_type, char>::value,
                               decltype(void(static_cast<T*>(nullptr)->data()))>::type> {
  static constexpr uint32_t type = DTQ_STRING_;
  static dtq_probe_value_ value(const T& x) {
    return dtq_probe_value_{reinterpret_cast<uintptr_t>(x.size() == 0 ? "" : x.data()), x.size()};
  }
};

template <typename T>
using argument_of = argument<typename std::decay<T>::type>;

}  // namespace dtq_probe_
}

#define DTQ_TYPE_(x) (::dtq_probe_::argument_of<decltype(x)>::type)
#define DTQ_VALUE_(x) ::dtq_probe_::argument_of<decltype(x)>::value(x)
#define DTQ_ASSERT_ static_assert

#else

/* The compiler's classes of type are 1 to 4 for integers, and 5 for pointers. */
/* clang-format off */
#define DTQ_TYPE_(x)                                                                   \
  (__extension__ _Generic((x),                                                         \
      char*: DTQ_STRING_, const char*: DTQ_STRING_,                                    \
      float: DTQ_FLOAT_, double: DTQ_DOUBLE_,                                          \
      unsigned long: DTQ_UNSIGNED_, unsigned long long: DTQ_UNSIGNED_,                 \
      __int128: 0, unsigned __int128: 0,                                               \
      default: __builtin_classify_type(x) == 5 ? DTQ_POINTER_                          \
               : __builtin_classify_type(x) < 5 ? DTQ_INTEGER_ : 0))
#define DTQ_VALUE_(x)                                                                  \
  _Generic((x), float: dtq_probe_real_, double: dtq_probe_real_, default: dtq_probe_bits_)( \
      _Generic((x), float: (x), double: (x), default: (uint64_t)(x)))
/* clang-format on */
#define DTQ_ASSERT_ _Static_assert

#endif

/* DTQ_EACH_(f, pairs...,) is f(0, name, value) f(1, name, value) and so on. The list ends in a
 * comma, since the standard has no empty `...`. */

#define DTQ_JOIN_(a, b) DTQ_JOIN_NOW_(a, b)
#define DTQ_JOIN_NOW_(a, b) a##b
#define DTQ_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, count, ...) count
#define DTQ_EACH_(f, ...)                                                                         \
  DTQ_JOIN_(DTQ_EACH_, DTQ_PICK_(__VA_ARGS__, X_, X_, X_, X_, 8_, X_, 7_, X_, 6_, X_, 5_, X_, 4_, \
                                 X_, 3_, X_, 2_, X_, 1_, X_, 0_, ))                               \
  (f, 0, __VA_ARGS__)
#define DTQ_EACH_X_(...) \
  _Pragma("GCC error \"a probe takes up to eight pairs of a name and a value\"")
#define DTQ_EACH_0_(f, i, ...)
#define DTQ_EACH_1_(f, i, n, x, ...) f(i, n, x)
#define DTQ_EACH_2_(f, i, n, x, ...) f(i, n, x) DTQ_EACH_1_(f, DTQ_NEXT_(i), __VA_ARGS__)
#define DTQ_EACH_3_(f, i, n, x, ...) f(i, n, x) DTQ_EACH_2_(f, DTQ_NEXT_(i), __VA_ARGS__)
#define DTQ_EACH_4_(f, i, n, x, ...) f(i, n, x) DTQ_EACH_3_(f, DTQ_NEXT_(i), __VA_ARGS__)
#define DTQ_EACH_5_(f, i, n, x, ...) f(i, n, x) DTQ_EACH_4_(f, DTQ_NEXT_(i), __VA_ARGS__)
#define DTQ_EACH_6_(f, i, n, x, ...) f(i, n, x) DTQ_EACH_5_(f, DTQ_NEXT_(i), __VA_ARGS__)
#define DTQ_EACH_7_(f, i, n, x, ...) f(i, n, x) DTQ_EACH_6_(f, DTQ_NEXT_(i), __VA_ARGS__)
#define DTQ_EACH_8_(f, i, n, x, ...) f(i, n, x) DTQ_EACH_7_(f, DTQ_NEXT_(i), __VA_ARGS__)
#define DTQ_NEXT_(i) DTQ_AFTER_##i##_
#define DTQ_AFTER_0_ 1
#define DTQ_AFTER_1_ 2
#define DTQ_AFTER_2_ 3
#define DTQ_AFTER_3_ 4
#define DTQ_AFTER_4_ 5
#define DTQ_AFTER_5_ 6
#define DTQ_AFTER_6_ 7
#define DTQ_AFTER_7_ 8

#define DTQ_PLAIN_(form, provider, name, ...) form(provider, name, "", __VA_ARGS__)
#define DTQ_CHECK_(i, name, x)                                                                \
  DTQ_ASSERT_(DTQ_TYPE_(x) != 0,                                                              \
              "the argument " name " of a probe must be a string, a pointer, or a number of " \
              "up to 64 bits");

#ifdef DTQ_NPROBE

/* The arguments still count as used, and are still checked. */
#define DTQ_SITE_(provider, name, keywords, ...) \
  do {                                           \
    DTQ_EACH_(DTQ_CHECK_, __VA_ARGS__)           \
    if (0) {                                     \
      DTQ_EACH_(DTQ_IGNORE_, __VA_ARGS__)        \
    }                                            \
  } while (0)
#define DTQ_IGNORE_(i, name, x) (void)(x);
#define DTQ_ENABLED_(provider, name) 0
#define DTQ_SCOPE_ DTQ_SITE_

#elif !(defined(__x86_64__) || defined(__aarch64__)) || !defined(__linux__) || defined(__ILP32__)
#error "dtq's probes are for Linux on x86-64 and arm64; elsewhere, define DTQ_NPROBE"
#else

#define DTQ_SITE_(provider, name, keywords, ...)                          \
  DTQ_PLACE_(provider, name, keywords, DTQ_EACH_(DTQ_NAME_, __VA_ARGS__), \
             (0 DTQ_EACH_(DTQ_TYPE_BITS_, __VA_ARGS__)), __VA_ARGS__)
#define DTQ_NAME_(i, name, x) name ","
#define DTQ_TYPE_BITS_(i, name, x) | DTQ_TYPE_(x) << 4 * i

/* The arguments and the firing are one expression, so that temporaries live until it is over. */
#define DTQ_PLACE_(provider, name, keywords, names, types, ...)                        \
  do {                                                                                 \
    DTQ_EACH_(DTQ_CHECK_, __VA_ARGS__)                                                 \
    DTQ_DECLARE_(#provider ":" #name ":" keywords ":" names, types)                    \
    DTQ_READ_SEMAPHORE_(#provider, #name)                                              \
    if (DTQ_MAY_BE_ON_) {                                                              \
      const int dtq_is_on_ = dtq_probe_is_on_(&dtq_site_);                             \
      struct dtq_probe_value_ dtq_values_[8];                                          \
      if (dtq_is_on_ || dtq_semaphore_) {                                              \
        DTQ_EACH_(DTQ_EVALUATE_, __VA_ARGS__)                                          \
        __extension__({                                                                \
          __asm__ __volatile__(                                                        \
              DTQ_USDT_NOTE_(#provider, #name, DTQ_EACH_(DTQ_USDT_FORM_, __VA_ARGS__)) \
                  DTQ_OWN_NOTE_(#provider ":" #name ":" keywords ":" names)            \
              :                                                                        \
              : DTQ_EACH_(DTQ_USDT_OPERANDS_, __VA_ARGS__)[dtq_types_] "n"(types)      \
              : "memory");                                                             \
          if (dtq_is_on_) {                                                            \
            dtq_site_.fire(&dtq_site_, (types) != 0 ? dtq_values_ : NULL);             \
          }                                                                            \
        });                                                                            \
      }                                                                                \
    }                                                                                  \
  } while (0)
#define DTQ_EVALUATE_(i, name, x) (void)(dtq_values_[i] = DTQ_VALUE_(x)),

#define DTQ_ENABLED_(provider, name)                                    \
  __extension__({                                                       \
    DTQ_DECLARE_(#provider ":" #name, 0)                                \
    DTQ_READ_SEMAPHORE_(#provider, #name)                               \
    DTQ_MAY_BE_ON_ && (dtq_semaphore_ || dtq_probe_is_on_(&dtq_site_)); \
  })

#define DTQ_SCOPE_(provider, name, keywords, ...)                      \
  DTQ_SITE_(provider, DTQ_JOIN_(name, _begin), keywords, __VA_ARGS__); \
  DTQ_GUARD_(provider, DTQ_JOIN_(name, _end), keywords, DTQ_JOIN_(dtq_scope_, __COUNTER__))
#define DTQ_GUARD_(provider, name, keywords, guard) \
  const struct guard {                              \
    ~guard() {                                      \
      DTQ_SITE_(provider, name, keywords, );        \
    }                                               \
  } DTQ_JOIN_(guard, _) __attribute__((unused)) {   \
  }

#define DTQ_DECLARE_(text, types)       \
  static const char dtq_text_[] = text; \
  static struct dtq_probe_site_ dtq_site_ = {dtq_text_, dtq_text_, types, 0, NULL};
#define DTQ_MAY_BE_ON_                                                                         \
  __builtin_expect(                                                                            \
      (__atomic_load_n(__atomic_load_n(&dtq_site_.gate, __ATOMIC_RELAXED), __ATOMIC_RELAXED) | \
       dtq_semaphore_) != 0,                                                                   \
      0)

/* A USDT tracer counts up a 16-bit semaphore while it listens. It is defined and read in assembly,
 * since a macro inside a function cannot define a variable for the whole file. */
/* clang-format off */
#define DTQ_SEMAPHORE_(provider, name) "dtq_semaphore." provider "." name
#define DTQ_READ_SEMAPHORE_(provider, name)                       \
  int dtq_semaphore_;                                             \
  __asm__ __volatile__ __inline__(                                \
      DTQ_ALIGN_SEMAPHORES_                                       \
      DTQ_SHARED_(DTQ_SEMAPHORE_(provider, name), ".probes", "aw", \
                  DTQ_SEMAPHORE_(provider, name), "2", "2")       \
      DTQ_LOAD_(DTQ_SEMAPHORE_(provider, name))                   \
      : "=r"(dtq_semaphore_));

#ifdef __x86_64__
#define DTQ_LOAD_(symbol) "movzwl " symbol "(%%rip), %0"
#define DTQ_KEEP_(symbol) ".reloc ., R_X86_64_NONE, " symbol "\n"
#define DTQ_PAGE_ "4096"
#else
#define DTQ_LOAD_(symbol) "adrp %x0, " symbol "\nldrh %w0, [%x0, :lo12:" symbol "]"
#define DTQ_KEEP_(symbol) ".reloc ., R_AARCH64_NONE, " symbol "\n"
#define DTQ_PAGE_ "65536"
#endif

/* The kernel finds a semaphore by its place in the file, and counts up the wrong copy if that page
 * is also mapped for the segment before, as lld has it. So the section begins on a page of its own.
 * The relocation does nothing but keep the linker from dropping that. */
#define DTQ_ALIGN_SEMAPHORES_                                                   \
  DTQ_SHARED_("dtq_semaphores", ".probes", "aw", "dtq_semaphores", DTQ_PAGE_, "2") \
  DTQ_KEEP_("dtq_semaphores")

/* One variable for a whole program or library, however many files define it. */
#define DTQ_SHARED_(symbol, section, flags, group, alignment, size)       \
  ".ifndef " symbol "\n"                                                  \
  ".pushsection " section ",\"" flags "G\",@progbits," group ",comdat\n"  \
  ".weak " symbol "\n"                                                    \
  ".hidden " symbol "\n"                                                  \
  ".balign " alignment "\n"                                               \
  symbol ": .zero " size "\n"                                             \
  ".size " symbol ", " size "\n"                                          \
  ".popsection\n"                                                         \
  ".endif\n"

#define DTQ_NOTE_(section, flags, owner, type, content)   \
  ".pushsection " section ",\"" flags "\",@note\n"        \
  ".balign 4\n"                                           \
  ".long 882f-881f, 884f-883f, " type "\n"                \
  "881: .asciz \"" owner "\"\n"                           \
  "882: .balign 4\n"                                      \
  "883: " content "\n"                                    \
  "884: .balign 4\n"                                      \
  ".popsection\n"

/* From which dtq learns a probe's arguments before the program runs. */
#define DTQ_OWN_NOTE_(text) \
  DTQ_NOTE_(".note.dtq.probe", "", "dtq", "1", ".long %c[dtq_types_]\n.asciz \"" text "\"")

/* Each argument is "SIZE@REGISTER", with a negative size if it is signed. */
#define DTQ_USDT_NOTE_(provider, name, arguments)                                 \
  DTQ_SHARED_("_.stapsdt.base", ".stapsdt.base", "a", ".stapsdt.base", "1", "1")  \
  DTQ_KEEP_("_.stapsdt.base")                                                     \
  "880: nop\n"                                                                    \
  DTQ_NOTE_(".note.stapsdt", "?", "stapsdt", "3",                                 \
            ".quad 880b, _.stapsdt.base, " DTQ_SEMAPHORE_(provider, name) "\n"    \
            ".asciz \"" provider "\"\n"                                           \
            ".asciz \"" name "\"\n"                                               \
            arguments ".byte 0")
#define DTQ_USDT_FORM_(i, name, x) DTQ_USDT_FORM_NOW_(i)
#define DTQ_USDT_FORM_NOW_(i)            \
  ".fill " #i " && 1, 1, 32\n"           \
  ".ascii \"%c[dtq_size" #i "]@%[dtq_value" #i "]\"\n"
#define DTQ_USDT_OPERANDS_(i, name, x)                                   \
  [DTQ_JOIN_(dtq_size, i)] "n"(DTQ_TYPE_(x) == DTQ_INTEGER_ ? -8 : 8),   \
  [DTQ_JOIN_(dtq_value, i)] "r"(dtq_values_[i].bits),
/* clang-format on */

#endif
#endif
