#include "random_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "runtime/base/word.h"

namespace dtq::test {
namespace {

using Bits = std::uint64_t;
using Signed = std::int64_t;

struct Integer {
  const char* name;
  int bits;
  bool is_signed;
  // Set for the result of narrow arithmetic, which has 64 bits and a sign.
  const Integer* nominal = nullptr;

  Bits wrap(Bits value) const {
    const Bits mask = ~Bits{0} >> (64 - bits);
    const bool is_negative = is_signed && (value >> (bits - 1) & 1) != 0;
    return is_negative ? value | ~mask : value & mask;
  }
  int rank() const { return bits + (is_signed ? 0 : 1); }
};

constexpr auto integers = std::to_array<Integer>({{"int8_t", 8, true},
                                                  {"uint8_t", 8, false},
                                                  {"int16_t", 16, true},
                                                  {"uint16_t", 16, false},
                                                  {"int32_t", 32, true},
                                                  {"uint32_t", 32, false},
                                                  {"int64_t", 64, true},
                                                  {"uint64_t", 64, false}});
constexpr Integer int_type = integers[4];

constexpr Integer long_type = integers[6];

Integer with_room(Integer type) {
  const auto is_it = [&](const Integer& other) { return other.rank() == type.rank(); };
  return type.bits == 64 ? type : Integer{"", 64, true, &*std::ranges::find_if(integers, is_it)};
}

struct Fault {};

struct State {
  std::map<std::string, Bits> variables;
  std::array<std::string, 2> strings;
  std::string output;
};

struct Expression {
  std::string text;
  Integer type;
  std::function<Bits(State&)> evaluate;
};

// `locate` gives the name under which the state keeps it.
struct Place {
  std::string text;
  Integer type;
  std::function<std::string(State&)> locate;
};

struct Statement {
  std::string text;
  std::function<void(State&)> execute;
};

Bits magnitude(Bits value, bool is_signed) {
  return is_signed && static_cast<Signed>(value) < 0 ? 0 - value : value;
}

Bits compute(const std::string& op, Bits left, Bits right, Integer type) {
  const bool is_signed = type.is_signed;
  const Wide a = static_cast<Signed>(left);
  const Wide b = static_cast<Signed>(right);
  const std::map<std::string, Wide> exact = {{"+", a + b}, {"-", a - b}, {"*", a * b}};
  if (is_signed && type.bits == 64 && exact.contains(op) && !fits_signed(exact.at(op))) {
    throw Fault();
  }
  if (op == "/" || op == "%") {
    if (right == 0 || (op == "/" && is_signed && left == Bits{1} << 63 && right == ~Bits{0})) {
      throw Fault();
    }
    const Bits top = magnitude(left, is_signed);
    const Bits bottom = magnitude(right, is_signed);
    const Bits result = op == "/" ? top / bottom : top % bottom;
    return is_signed && static_cast<Signed>(op == "/" ? left ^ right : left) < 0 ? 0 - result
                                                                                 : result;
  }
  const bool is_less =
      is_signed ? static_cast<Signed>(left) < static_cast<Signed>(right) : left < right;
  const std::map<std::string, Bits> results = {
      {"+", left + right},
      {"-", left - right},
      {"*", left * right},
      {"&", left & right},
      {"|", left | right},
      {"^", left ^ right},
      {"<<", static_cast<Bits>(Wide{left} << std::min<Bits>(right, 64))},
      {">>", static_cast<Bits>((is_signed ? a : Wide{left}) >> std::min<Bits>(right, 64))},
      {"==", left == right},
      {"!=", left != right},
      {"<", is_less},
      {">=", !is_less},
      {"<=", is_less || left == right},
      {">", !is_less && left != right},
      {"^^", (left != 0) != (right != 0)}};
  return results.at(op);
}

// A conversion narrows only if some value of the one type is no value of the other.
Bits convert(Bits value, Integer from, Integer to) {
  const bool holds_all =
      from.is_signed == to.is_signed ? to.bits >= from.bits : to.is_signed && to.bits > from.bits;
  return holds_all ? value : to.wrap(value);
}

Integer common_type(Integer left, Integer right) {
  if (left.nominal != nullptr || right.nominal != nullptr) {
    return with_room(common_type(left.nominal != nullptr ? *left.nominal : left,
                                 right.nominal != nullptr ? *right.nominal : right));
  }
  return right.rank() > left.rank() ? right : left;
}

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  RandomProgram program(const std::string& probe) {
    RandomProgram result = {declarations(), ""};
    State state;
    for (int clause = 0; clause < 6; ++clause) {
      const Expression predicate = clause == 0 ? place_value() : expression(1);
      const Statement body = clause == 0 ? initialisation() : block(2, 5);
      result.script +=
          fmt::format("{} /{}/ {}\n", probe, clause == 0 ? "1" : predicate.text, body.text);
      try {
        if (clause == 0 || predicate.evaluate(state) != 0) {
          body.execute(state);
        }
      } catch (const Fault&) {
        state.output = "fault\n";
      }
      result.expected_output += std::exchange(state.output, {});
    }
    result.script += "ERROR { printf(\"fault\\n\"); }\n";
    result.expected_output += '\n';
    return result;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string any_of(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }
  std::string arithmetic_operator() {
    return any_of({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"});
  }

  static std::string declarations() {
    std::string text = "string s0, s1;\n";
    std::string members;
    for (std::size_t i = 0; i < integers.size(); ++i) {
      text +=
          fmt::format("{0} g{1}; self {0} t{1}; this {0} l{1}; {0} h{1}[uint8_t]; {0} a{1}[4];\n",
                      integers[i].name, i);
      members += fmt::format("{} m{}; ", integers[i].name, i);
    }
    return text + "struct { " + members + "} r;\n";
  }

  static Place plain_place(std::size_t kind, std::size_t type) {
    const std::string name =
        std::array{"g", "self->t", "this->l", "r.m"}[kind] + std::to_string(type);
    return {name, integers[type], [name](State&) { return std::string(name); }};
  }

  Place place(int depth) {
    const std::size_t type = below(integers.size());
    if (depth <= 0 || below(3) != 0) {
      return plain_place(below(4), type);
    }
    const std::string name = any_of({"h", "a"}) + std::to_string(type);
    const Expression key = expression(depth - 1);
    return {fmt::format("{}[{} & 3]", name, key.text), integers[type],
            [=](State& state) { return fmt::format("{}[{}]", name, key.evaluate(state) & 3); }};
  }

  Expression place_value(int depth = 0) {
    const Place from = place(depth);
    return {from.text, from.type,
            [=](State& state) { return state.variables[from.locate(state)]; }};
  }

  // Never 0, which the compiler would refuse as a divisor.
  Expression constant(Integer type) {
    const Bits edge = Bits{1} << (type.bits - 1);
    const Bits value = type.wrap(
        std::array<Bits, 6>{1, ~Bits{0}, edge, edge - 1, 2 + below(70), random_() | 1}[below(6)]);
    return {fmt::format("({}){:#x}ULL", type.name, value), type, [=](State&) { return value; }};
  }

  // Never constant, so that it is the generated code that computes it.
  Expression expression(int depth) {
    switch (depth <= 0 ? 0 : below(10)) {
      case 0:
        return place_value(depth);
      case 1:
        return unary(depth);
      case 2:
        return choice(depth);
      case 3:
        return assignment(depth);
      case 4:
        return update(depth);
      default:
        return binary(depth);
    }
  }

  Expression operand(int depth) {
    return below(3) == 0 ? constant(integers[below(integers.size())]) : expression(depth);
  }

  Expression unary(int depth) {
    const Expression inner = expression(depth - 1);
    const Integer type = integers[below(integers.size())];
    const Integer negated = inner.type.is_signed ? with_room(inner.type) : inner.type;
    const std::array<Expression, 4> choices = {{
        {"(-" + inner.text + ")", negated,
         [=](State& state) { return compute("-", 0, inner.evaluate(state), negated); }},
        {"(~" + inner.text + ")", inner.type, [=](State& state) { return ~inner.evaluate(state); }},
        {"(!" + inner.text + ")", int_type,
         [=](State& state) -> Bits { return inner.evaluate(state) == 0; }},
        {fmt::format("(({}){})", type.name, inner.text), type,
         [=](State& state) { return convert(inner.evaluate(state), inner.type, type); }},
    }};
    return choices[below(choices.size())];
  }

  Expression binary(int depth) {
    const bool is_test = below(3) == 0;
    const std::string op = is_test ? any_of({"==", "!=", "<", "<=", ">", ">=", "^^", "&&", "||"})
                                   : arithmetic_operator();
    const Expression left = expression(depth - 1);
    const Expression right = operand(depth - 1);
    Integer type = op == "<<" || op == ">>" ? left.type : common_type(left.type, right.type);
    if ((op == "+" || op == "-" || op == "*" || op == "<<") && (type.is_signed || type.bits < 32)) {
      type = with_room(type);
    }
    return {fmt::format("({} {} {})", left.text, op, right.text), is_test ? int_type : type,
            [=](State& state) -> Bits {
              const Bits first = left.evaluate(state);
              if (op == "&&" || op == "||") {
                return (first != 0) == (op == "||") ? first != 0 : right.evaluate(state) != 0;
              }
              return compute(op, first, right.evaluate(state), type);
            }};
  }

  Expression choice(int depth) {
    const Expression test = expression(depth - 1);
    const Expression yes = operand(depth - 1);
    const Expression no = operand(depth - 1);
    return {fmt::format("({} ? {} : {})", test.text, yes.text, no.text),
            common_type(yes.type, no.type),
            [=](State& state) { return (test.evaluate(state) != 0 ? yes : no).evaluate(state); }};
  }

  static Expression assign(const Place& to, const Expression& from) {
    return {fmt::format("({} = {})", to.text, from.text), to.type, [=](State& state) {
              const Bits value = convert(from.evaluate(state), from.type, to.type);
              state.variables[to.locate(state)] = to.type.wrap(value);
              return value;
            }};
  }

  Expression assignment(int depth) {
    const Place to = place(depth - 1);
    return assign(to, operand(depth - 1));
  }

  Expression update(int depth) {
    const Place to = place(depth - 1);
    const bool is_postfix = below(3) == 0;
    const std::string op = is_postfix ? any_of({"+", "-"}) : arithmetic_operator();
    Expression by = operand(depth - 1);
    if (to.type.rank() == long_type.rank()) {
      by.text = fmt::format("(int64_t){}", by.text);
    }
    return {is_postfix ? fmt::format("({0}{1}{1})", to.text, op)
                       : fmt::format("({} {}= {})", to.text, op, by.text),
            to.type, [=](State& state) {
              const std::string name = to.locate(state);
              const Bits before = state.variables[name];
              const Bits after =
                  to.type.wrap(compute(op, before, is_postfix ? 1 : by.evaluate(state), to.type));
              state.variables[name] = after;
              return is_postfix ? before : after;
            }};
  }

  static Statement as_statement(const Expression& effect) {
    return {effect.text + ";", [=](State& state) { effect.evaluate(state); }};
  }

  Statement print() {
    const Expression shown = expression(3);
    return {fmt::format("printf(\"%d\\n\", {});", shown.text), [=](State& state) {
              const Bits value = shown.type.wrap(shown.evaluate(state));
              state.output += shown.type.is_signed ? fmt::format("{}\n", static_cast<Signed>(value))
                                                   : fmt::format("{}\n", value);
            }};
  }

  Statement string_statement() {
    const std::size_t to = below(2);
    const std::size_t from = below(2);
    const Expression number = expression(1);
    return {fmt::format("s{0} = substr(strjoin(lltostr({2}), s{1}), 0, 30); printf(\"%s %d\\n\", "
                        "s{0}, s0 < s1);",
                        to, from, number.text),
            [=](State& state) {
              const std::string digits =
                  std::to_string(static_cast<Signed>(number.evaluate(state)));
              state.strings[to] = (digits + state.strings[from]).substr(0, 30);
              state.output +=
                  fmt::format("{} {:d}\n", state.strings[to], state.strings[0] < state.strings[1]);
            }};
  }

  Statement branch(int depth) {
    const Expression test = expression(2);
    const Statement yes = block(depth - 1, 2);
    const Statement no = block(depth - 1, 1);
    return {fmt::format("if ({}) {} else {}", test.text, yes.text, no.text),
            [=](State& state) { (test.evaluate(state) != 0 ? yes : no).execute(state); }};
  }

  static Statement sequence(const std::vector<Statement>& statements) {
    std::string text = "{\n";
    for (const Statement& statement : statements) {
      text += statement.text + '\n';
    }
    return {text + "}", [=](State& state) {
              for (const Statement& statement : statements) {
                statement.execute(state);
              }
            }};
  }

  Statement block(int depth, int length) {
    std::vector<Statement> statements;
    for (int i = 0; i < length; ++i) {
      const std::size_t kind = below(depth > 0 ? 7 : 6);
      if (kind < 3) {
        statements.push_back(print());
      } else if (kind < 5) {
        statements.push_back(as_statement(kind == 3 ? assignment(3) : update(3)));
      } else {
        statements.push_back(kind == 5 ? string_statement() : branch(depth));
      }
    }
    return sequence(statements);
  }

  Statement initialisation() {
    std::vector<Statement> statements;
    for (std::size_t kind = 0; kind < 4; ++kind) {
      for (std::size_t type = 0; type < integers.size(); ++type) {
        statements.push_back(
            as_statement(assign(plain_place(kind, type), constant(integers[type]))));
      }
    }
    return sequence(statements);
  }

  std::mt19937_64 random_;
};

}  // namespace

RandomProgram make_random_program(std::uint64_t seed, const std::string& probe) {
  return Generator(seed).program(probe);
}

}  // namespace dtq::test
