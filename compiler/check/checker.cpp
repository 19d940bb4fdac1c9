#include "compiler/check/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <exception>
#include <limits>
#include <utility>

#include "compiler/source/limits.h"
#include "runtime/base/spelling.h"

namespace dtq {

using Kind = syntax::Expression::Kind;

namespace {

// Each follows a double through one more undeclared variable.
constexpr int most_widenings = 32;

// Says whether that changes anything.
bool add_types(WiderTypes& known, const WiderTypes& needed) {
  bool has_changed = false;
  for (const auto& [place, type] : needed) {
    std::string& own = known[place];
    if (own.empty() || (own != type && type == "double")) {
      own = type;
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace

tree::Script check(std::span<const Unit> units, const Options& options,
                   const Environment& environment, Warnings& warnings, const Followers& followers) {
  if (environment.discovery != nullptr) {
    environment.discovery->configure(options);
  }
  const Warnings earlier_warnings = warnings;
  std::optional<FieldGuesses> guesses;
  // Of the errors of several guesses, the one that came latest is the script's own.
  std::exception_ptr error;
  std::size_t furthest = 0;
  WiderTypes wider_types;
  for (int widenings = 0;; warnings = earlier_warnings) {
    Checker checker(options, environment, warnings, guesses ? &*guesses : nullptr, wider_types);
    try {
      tree::Script script = checker.check_all(units, followers);
      if (!add_types(wider_types, checker.take_wider_types())) {
        return script;
      }
      if (++widenings > most_widenings) {
        throw Error("too many variables take their type from one another; declare them");
      }
      continue;
    } catch (const CompileError&) {
      if (!error || checker.progress() > furthest) {
        error = std::current_exception();
        furthest = checker.progress();
      }
    }
    if (!guesses && checker.has_dropped_statement()) {
      guesses.emplace();
    } else if (!guesses || !guesses->try_others()) {
      std::rethrow_exception(error);
    }
  }
}

Checker::Checker(const Options& options, const Environment& environment, Warnings& warnings,
                 FieldGuesses* guesses, const WiderTypes& wider_types)
    : options_(options),
      environment_(environment),
      warnings_(warnings),
      guesses_(guesses),
      wider_types_(wider_types),
      types_(std::make_shared<TypeTable>(options.string_size())),
      void_(types_->find("void")),
      int_(types_->find("int")),
      long_(types_->find("int64_t")),
      size_(types_->find("size_t")),
      double_(types_->find("double")),
      string_(types_->find("string")) {}

tree::Script Checker::check_all(std::span<const Unit> units, const Followers& followers) {
  // Every unit is announced to the source before any is checked.
  for (const Unit& unit : units) {
    announce(unit);
  }
  for (const Unit& unit : units) {
    check_unit(unit);
  }
  try_uncalled_functions();
  add_followers(followers);
  return finish();
}

void Checker::check_unit(const Unit& unit) {
  unit_ = &unit;
  bindings_ = {.is_bundled = unit.is_bundled_library};
  for (const syntax::Item& item : unit.syntax.items) {
    if (const auto* function = std::get_if<syntax::Function>(&item)) {
      declare_function(*function);
    }
  }
  for (const syntax::Item& item : unit.syntax.items) {
    clause_ = {};
    std::visit([this](const auto& specific) { check_item(specific); }, item);
  }
  for (const syntax::Name& name : unit.syntax.annotated) {
    if (find_symbol(name.text) == nullptr && name.text != "translator" &&
        !types_->find(name.text)) {
      fail(name.location,
           fmt::format("this pragma is about `{}`, which is not declared", name.text));
    }
  }
}

tree::Script Checker::finish() {
  flow_.settle_signs();
  add_types(needed_types_, flow_.wider_types());
  if (WiderTypes types = wider_types_; add_types(types, needed_types_)) {
    return {};
  }
  for (const std::function<void()>& check : deferred_) {
    check();
  }
  for (std::size_t id = 0; id < aggregations_.size(); ++id) {
    script_.aggregations.push_back(assigned_spec(id));
    script_.aggregations.back().is_read_by_loop = aggregations_[id].is_read_by_loop;
  }
  refuse_arithmetic_on_fields();
  script_.types = types_;
  return std::move(script_);
}

const tree::Node& Checker::make(Node node) {
  for (const Node* operand : node.operands) {
    node.weight += operand->weight;
    node.depth = std::max(node.depth, operand->depth + 1);
  }
  // A fault inside a library's inline is of more use at the line that the user wrote.
  node.location = expansion_site_.value_or(node.location);
  // Conversions add levels that the user cannot see, hence the margin.
  if (node.depth > 4 * limits::tree_depth) {
    fail(node.location, "this is too deep once its inlines and functions are expanded");
  }
  if (node.weight + total_weight_ > limits::operations ||
      script_.nodes.size() > 4 * limits::operations) {
    fail(node.location,
         fmt::format("the script has more than {} operations, with inlines and functions expanded",
                     limits::operations));
  }
  return script_.nodes.emplace_back(std::move(node));
}

const tree::Node& Checker::constant(Word number, Type type, const Location& where) {
  return make({.op = Op::constant, .type = type, .location = where, .value = number});
}

const tree::Node& Checker::literal(std::string text, const Location& where) {
  text.resize(std::min(text.size(), text.find('\0')));
  const auto [entry, is_new] =
      literal_ids_.try_emplace(text.substr(0, options_.longest_string()), script_.literals.size());
  if (is_new) {
    script_.literals.push_back(entry->first);
  }
  return make({.op = Op::literal,
               .type = string_,
               .location = where,
               .index = entry->second,
               .name = std::move(text)});
}

const tree::Node& Checker::wrap(Op op, Type type, const Node& operand) {
  return make({op, type, operand.location, {&operand}});
}

const tree::Node& Checker::anything(const Expression& expression) {
  if (depth_ > limits::tree_depth) {
    fail(expansion_site_.value_or(expression.location),
         "this is too deep once its inlines and functions are expanded");
  }
  const Restore outer_depth(depth_, depth_ + 1);

  switch (expression.kind) {
    case Kind::integer:
      return check_integer(expression);
    case Kind::real:
      return check_real(expression);
    case Kind::character:
      return check_character(expression);
    case Kind::string:
      return literal(expression.text, expression.location);
    case Kind::identifier:
    case Kind::thread_variable:
    case Kind::local_variable:
      return check_name(expression);
    case Kind::aggregation:
      fail(expression.location, fmt::format("`{}` is an aggregation, not a value", expression.text),
           fmt::format("feed it with `{0} = count();`, show it with `printa({0});`, and read it "
                       "with `aggval({0})`",
                       expression.text));
    case Kind::subscript:
      return check_subscript(expression);
    case Kind::call:
      return check_call(expression);
    case Kind::dot:
    case Kind::arrow:
      return check_member_access(expression);
    case Kind::prefix:
      return check_prefix(expression);
    case Kind::postfix:
      return check_step(expression);
    case Kind::binary:
      return check_binary(expression);
    case Kind::assignment:
      return expression.text == "=" ? check_assignment(expression) : check_update(expression);
    case Kind::conditional:
      return check_conditional(expression);
    case Kind::cast:
      return check_cast(expression);
    case Kind::translation:
      return check_translation(expression);
    case Kind::size_of_type:
      return check_size_of(expression);
    case Kind::offset_of:
      break;
  }
  return check_offset_of(expression);
}

const tree::Node& Checker::value(const Expression& expression) {
  const Node& node = as_value(anything(expression));
  return watched_.contains(&expression) ? witness(expression, node) : node;
}

const tree::Node& Checker::as_value(const Node& node) {
  if (node.op == Op::arguments && node.value != 0) {
    return make({.op = Op::field,
                 .type = guesses_->is_string(node.name) ? string_ : long_,
                 .location = node.location,
                 .name = node.name});
  }
  if (node.op == Op::arguments) {
    fail(node.location, fmt::format("`{}` is not a value by itself", node.name),
         "name one of its fields; `dtq -lv` lists them");
  }
  if (node.op == Op::translation) {
    if (node.type.is(TypeKind::pointer)) {
      fail(node.location, "a translated pointer has no address to use",
           "name one of its members with `->`");
    }
    return translate_whole(node);
  }
  if (node.type.is(TypeKind::nothing)) {
    fail(node.location, "this has no value", "write it as a statement of its own");
  }
  if (node.type.is_real() && node.type->size > sizeof(Word)) {
    fail(node.location, "dtq has no long double", "use `double`");
  }
  return node;
}

const tree::Node& Checker::condition(const Expression& expression, std::string_view role) {
  const Node& node = value(expression);
  if (node.type.is_real()) {
    return truth(node);
  }
  if (!node.type.is_scalar()) {
    fail(node.location,
         fmt::format("{} must be an integer or a pointer, not `{}`", role, node.type.name()),
         node.type.is_string() ? "compare the string with NULL or \"\"" : "");
  }
  return node;
}

Word Checker::constant_value(const Expression& expression, std::string_view role) {
  const Node& node = whole_if_possible(value(expression));
  if (!node.is_constant() || !node.type.is_integer()) {
    fail(expression.location, fmt::format("{} must be an integer constant", role));
  }
  return node.value;
}

const tree::Node& Checker::check_integer(const Expression& expression) {
  const std::string text = lower_case(expression.text);
  const bool is_decimal = text[0] != '0';
  const bool is_hexadecimal = text.starts_with("0x");
  const int base = is_decimal ? 10 : (is_hexadecimal ? 16 : 8);
  std::uint64_t number = 0;
  const auto [end, status] = std::from_chars(text.data() + (is_hexadecimal ? 2 : 0),
                                             text.data() + text.size(), number, base);
  if (status == std::errc::result_out_of_range) {
    fail(expression.location, "this number does not fit in 64 bits");
  }
  const std::string_view suffix = std::string_view(text).substr(end - text.data());
  const std::set<std::string_view> suffixes = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
  if (status != std::errc() || !suffixes.contains(suffix)) {
    fail(expression.location, fmt::format("`{}` is not a number", expression.text),
         suffix.find_first_of("89") == 0 ? "a leading 0 makes it octal" : "");
  }

  // As in C: the first type that the suffix allows and that can hold the number.
  const bool is_unsigned = suffix.find('u') != std::string_view::npos;
  const std::vector<std::string> lengths = {"int", "long", "long long"};
  for (auto rank = static_cast<std::size_t>(std::ranges::count(suffix, 'l'));; ++rank) {
    const std::uint64_t most = rank == 0 ? std::numeric_limits<std::uint32_t>::max()
                                         : std::numeric_limits<std::uint64_t>::max();
    const bool fits_signed = !is_unsigned && number <= most / 2;
    if (fits_signed || (number <= most && (is_unsigned || !is_decimal || rank > 0))) {
      const Type type = types_->find((fits_signed ? "" : "unsigned ") + lengths[rank]);
      return constant(static_cast<Word>(number), type, expression.location);
    }
  }
}

const tree::Node& Checker::check_real(const Expression& expression) {
  const std::string text = lower_case(expression.text);
  double real = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), real);
  if (status == std::errc::result_out_of_range) {
    fail(expression.location, "this number does not fit in a double");
  }
  const std::string_view suffix = std::string_view(text).substr(end - text.data());
  if (!suffix.empty() && suffix != "f") {
    fail(expression.location, fmt::format("`{}` is not a number", expression.text));
  }
  const Node& number = constant(word_of(real), double_, expression.location);
  return suffix.empty() ? number : to_real(number, types_->find("float"));
}

const tree::Node& Checker::check_character(const Expression& expression) {
  if (expression.text.empty() || expression.text.size() > sizeof(Word)) {
    fail(expression.location, "a character constant holds one to eight bytes",
         "strings are written in double quotes");
  }
  std::uint64_t number = 0;
  for (const unsigned char byte : expression.text) {
    number = (number << 8) | byte;
  }
  return constant(static_cast<Word>(number), std::in_range<int>(number) ? int_ : long_,
                  expression.location);
}

bool is_null(const tree::Node& node) {
  return node.is_constant() && node.value == 0 && node.type.is_integer();
}

}  // namespace dtq
