#include "compiler/check/fold.h"

#include <algorithm>
#include <limits>

namespace dtq {
namespace {

using tree::Arithmetic;

template <typename Number>
bool is_in_order(Arithmetic how, Number left, Number right) {
  switch (how) {
    case Arithmetic::less:
      return left < right;
    case Arithmetic::less_equal:
      return left <= right;
    case Arithmetic::greater:
      return left > right;
    default:
      return left >= right;
  }
}

// The operations that depend on signedness.
template <typename Integer>
Integer fold_as(Arithmetic how, Integer left, Integer right) {
  if (how == Arithmetic::divide) {
    return left / right;
  }
  return how == Arithmetic::remainder ? left % right : is_in_order(how, left, right);
}

std::uint64_t fold_bits(Arithmetic how, std::uint64_t left, std::uint64_t right, bool is_signed) {
  switch (how) {
    case Arithmetic::add:
      return left + right;
    case Arithmetic::subtract:
      return left - right;
    case Arithmetic::multiply:
      return left * right;
    case Arithmetic::shift_left:
      return right < 64 ? left << right : 0;
    case Arithmetic::shift_right:
      if (is_signed) {
        return static_cast<Word>(left) >> std::min<std::uint64_t>(right, 63);
      }
      return right < 64 ? left >> right : 0;
    case Arithmetic::bit_and:
      return left & right;
    case Arithmetic::bit_or:
      return left | right;
    case Arithmetic::bit_xor:
      return left ^ right;
    case Arithmetic::equal:
      return left == right ? 1 : 0;
    case Arithmetic::not_equal:
      return left != right ? 1 : 0;
    default:
      break;
  }
  return is_signed ? fold_as(how, static_cast<Word>(left), static_cast<Word>(right))
                   : fold_as(how, left, right);
}

}  // namespace

Word fold_reals(Arithmetic how, double left, double right) {
  switch (how) {
    case Arithmetic::add:
      return word_of(left + right);
    case Arithmetic::subtract:
      return word_of(left - right);
    case Arithmetic::multiply:
      return word_of(left * right);
    case Arithmetic::divide:
      return word_of(left / right);
    case Arithmetic::equal:
      return left == right ? 1 : 0;
    case Arithmetic::not_equal:
      return left != right ? 1 : 0;
    default:
      return is_in_order(how, left, right) ? 1 : 0;
  }
}

std::optional<Word> fold(Arithmetic how, Word left, Word right, bool is_signed) {
  if (how == Arithmetic::divide || how == Arithmetic::remainder) {
    if (right == 0 || (is_signed && right == -1 && left == std::numeric_limits<Word>::min())) {
      return std::nullopt;
    }
  }
  Word unused = 0;
  if (is_signed &&
      ((how == Arithmetic::add && __builtin_add_overflow(left, right, &unused)) ||
       (how == Arithmetic::subtract && __builtin_sub_overflow(left, right, &unused)) ||
       (how == Arithmetic::multiply && __builtin_mul_overflow(left, right, &unused)))) {
    return std::nullopt;
  }
  return static_cast<Word>(fold_bits(how, left, right, is_signed));
}

}  // namespace dtq
