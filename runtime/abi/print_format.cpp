#include "runtime/abi/print_format.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/base/error.h"

namespace dtq {
namespace {

class ConversionReader {
 public:
  // `text` begins just after the percent sign, and is advanced past the conversion.
  ConversionReader(std::string_view& text, std::size_t ordinal) : text_(text), ordinal_(ordinal) {}

  Conversion read() {
    read_flags();
    if (take("?")) {
      conversion_.width = 16;  // room for a pointer
    } else {
      conversion_.takes_width = take("*");
      conversion_.width = conversion_.takes_width ? 0 : read_number();
    }
    read_flags();
    if (take(".")) {
      conversion_.takes_precision = take("*");
      conversion_.precision = conversion_.takes_precision ? 0 : read_number();
    }
    read_flags();
    while (take("hlLjzt")) {
      conversion_.has_length = true;
    }
    read_letter();
    return conversion_;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(fmt::format("conversion {} of the format {}", ordinal_, cause));
  }

  bool take(std::string_view any_of) {
    if (text_.empty() || any_of.find(text_.front()) == std::string_view::npos) {
      return false;
    }
    taken_ = text_.front();
    text_.remove_prefix(1);
    return true;
  }

  void read_flags() {
    while (take("#0-+ '@")) {
      if (taken_ == '@') {
        conversion_.is_aggregated = true;
      } else if (taken_ != '\'' && conversion_.flags.find(taken_) == std::string::npos) {
        conversion_.flags += taken_;
      }
    }
  }

  int read_number() {
    int number = 0;
    while (take("0123456789")) {
      number = (number * 10) + (taken_ - '0');
      if (number > PrintFormat::max_width) {
        refuse(fmt::format("is wider than the limit of {}", PrintFormat::max_width));
      }
    }
    return number;
  }

  void read_letter() {
    if (text_.empty()) {
      refuse("is not finished; write %% for a percent sign");
    }
    if (text_.substr(0, 3).find('$') != std::string_view::npos && take("$0123456789")) {
      refuse("picks its argument by position, which D does not allow");
    }
    if (!take("aAcCdeEfgGikopsSTuxXY")) {
      refuse(fmt::format("cannot go on with `{}`", text_.front()));
    }
    conversion_.letter = taken_;
  }

  std::string_view& text_;
  std::size_t ordinal_;
  char taken_ = 0;
  Conversion conversion_;
};

}  // namespace

PrintFormat parse_print_format(std::string_view text) {
  PrintFormat format;
  while (!text.empty()) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next != '%') {
      format.suffix += next;
    } else if (text.starts_with('%')) {
      format.suffix += '%';
      text.remove_prefix(1);
    } else {
      format.conversions.push_back(ConversionReader(text, format.conversions.size() + 1).read());
      format.conversions.back().prefix = std::exchange(format.suffix, {});
    }
  }
  return format;
}

}  // namespace dtq
