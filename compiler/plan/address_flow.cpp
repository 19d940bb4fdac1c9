#include "compiler/plan/address_flow.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "runtime/trace/arch/pointees.h"

namespace dtq {
namespace {

using tree::Arithmetic;
using tree::Node;
using tree::Op;
using Base = EventValue::Base;
using Kind = Provenance::Kind;

constexpr std::size_t most_alternatives = 8;
constexpr std::size_t most_loads = 3;

Provenances unknown() {
  return {Provenance()};
}

Provenances number(Base base, std::size_t index, Word offset = 0) {
  return {{Kind::number, {base, index, offset}}};
}

Provenances constant(std::uint64_t value) {
  return number(Base::zero, 0, static_cast<Word>(value));
}

template <typename Change>
Provenances transformed(const Provenances& values, Change change) {
  Provenances result;
  for (const Provenance& value : values) {
    add_alternatives(result, {change(value)});
  }
  return result;
}

Provenances moved(const Provenances& values, Word distance) {
  return transformed(values, [&](const Provenance& value) { return value.moved(distance); });
}

Provenances pointers_at(const Provenances& addresses, std::size_t offset) {
  return transformed(moved(addresses, static_cast<Word>(offset)), std::mem_fn(&Provenance::loaded));
}

Provenances copies_of(const Provenances& addresses) {
  return transformed(addresses, [](const Provenance& address) {
    return address.kind == Kind::number ? Provenance{Kind::copy, address.value} : Provenance();
  });
}

Provenance combine(Arithmetic how, const Provenance& left, const Provenance& right) {
  if (!right.is_constant()) {
    return how == Arithmetic::add && left.is_constant() ? right.moved(left.value.offset)
                                                        : Provenance();
  }
  const auto operand = static_cast<std::uint64_t>(right.value.offset);
  if (how == Arithmetic::add || how == Arithmetic::subtract) {
    return left.moved(static_cast<Word>(how == Arithmetic::add ? operand : 0 - operand));
  }
  return how == Arithmetic::multiply && left.is_constant()
             ? constant(static_cast<std::uint64_t>(left.value.offset) * operand)[0]
             : Provenance();
}

// A size that is not known at the event, such as the one that accept() gives back, is at most that
// of the longest address that is shown.
Provenances socket_address_sizes(const Provenances& sizes) {
  return transformed(sizes, [](const Provenance& size) {
    const bool is_known = size.kind == Kind::number && size.value.base != Base::saved;
    return is_known ? size : constant(sizeof(sockaddr_un))[0];
  });
}

bool is_variable(const Node& node) {
  return node.op == Op::variable || node.op == Op::element;
}

class Follower {
 public:
  Follower(const tree::Script& script, const Program& program,
           std::map<std::size_t, Provenances> locals)
      : script_(script), program_(program), flow_{{}, std::move(locals)} {}

  AddressFlow take() { return std::move(flow_); }

  Provenances value(const Node& node) {
    switch (node.op) {
      case Op::constant:
        return constant(node.value);
      case Op::field:
        return field(node);
      case Op::variable:
      case Op::element:
        visit_operands(node);
        return variable(node.index);
      case Op::dereference:
      case Op::member:
      case Op::subscript:
        return load(node);
      case Op::address_of:
        return address(node[0]);
      case Op::retype:
      case Op::witness:
      case Op::narrow:
      case Op::sequence:
        return visit_operands(node);
      case Op::arithmetic:
        return arithmetic(node.arithmetic, node[0], node[1]);
      case Op::logical_and:
      case Op::logical_or:
      case Op::conditional:
      case Op::assertion:
      case Op::loop:
        return branches(node);
      case Op::assign:
        return assign(node[0], value(node[1]));
      case Op::update:
        return update(node);
      case Op::string_at:
        use(node[0].type.is_composite() ? address(node[0]) : value(node[0]), longest_string(), true,
            node);
        return unknown();
      case Op::bytes_at:
        use(value(node[0]), value(node[1]), false, node);
        return unknown();
      case Op::call:
        if (node.builtin->effect == Effect::copies_in) {
          return copy_in(node);
        }
        [[fallthrough]];
      default:
        visit_operands(node);
        return unknown();
    }
  }

 private:
  // Gives the last one's value.
  Provenances visit_operands(const Node& node) {
    Provenances last = unknown();
    for (const Node* operand : node.operands) {
      last = value(*operand);
    }
    return last;
  }

  Provenances field(const Node& node) const {
    if (is_implicit_field(node.name) && node.name.starts_with("arg")) {
      return number(Base::argument, node.name[3] - '0');
    }
    const Column column = program_.plan.integer_column(node.name);
    return column && node.name.starts_with("args") ? number(Base::field, column.index())
                                                   : unknown();
  }

  Provenances variable(std::size_t index) const {
    if (const auto found = flow_.assigned.find(index); found != flow_.assigned.end()) {
      return found->second;
    }
    return script_.variables[index].scope == tree::Scope::local ? Provenances()
                                                                : number(Base::saved, index);
  }

  Provenances address(const Node& place) {
    if (place.op == Op::dereference) {
      return value(place[0]);
    }
    if (place.op != Op::member && place.op != Op::subscript) {
      visit_operands(place);
      return unknown();
    }
    const Provenances base = address(place[0]);
    const bool is_member = place.op == Op::member;
    const Provenances distances =
        is_member ? constant(place.member->offset)
                  : combined(Arithmetic::multiply, value(place[1]), constant(place.type->size));
    return combined(Arithmetic::add, base, distances);
  }

  Provenances load(const Node& place) {
    const Provenances addresses = address(place);
    use(addresses, constant(place.type->size), false, place);
    return place.type.is_scalar() && place.type->size == sizeof(Word)
               ? transformed(addresses, std::mem_fn(&Provenance::loaded))
               : unknown();
  }

  static Provenances combined(Arithmetic how, const Provenances& left, const Provenances& right) {
    Provenances result;
    for (const Provenance& one : left) {
      add_alternatives(result, transformed(right, [&](const Provenance& other) {
                         return combine(how, one, other);
                       }));
    }
    return result;
  }

  Provenances arithmetic(Arithmetic how, const Node& left, const Node& right) {
    const Provenances first = value(left);
    return combined(how, first, value(right));
  }

  Provenances branches(const Node& node) {
    value(node[0]);
    const bool was_conditional = std::exchange(is_conditional_, true);
    Provenances result;
    for (const Node* branch : std::span(node.operands).subspan(1)) {
      add_alternatives(result, value(*branch));
    }
    is_conditional_ = was_conditional;
    return node.op == Op::conditional ? result : unknown();
  }

  Provenances assign(const Node& place, const Provenances& values) {
    if (!is_variable(place)) {
      address(place);
      return values;
    }
    visit_operands(place);
    Provenances result = values;
    if (is_conditional_ || place.op == Op::element) {
      add_alternatives(result, variable(place.index));
    }
    flow_.assigned[place.index] = std::move(result);
    return values;
  }

  Provenances update(const Node& node) {
    const Provenances before = value(node[0]);
    const Provenances after = assign(node[0], combined(node.arithmetic, before, value(node[1])));
    return node.value != 0 ? before : after;
  }

  // copyinstr(address, [size]), copyin(address, size) and copyinto(address, size, to).
  Provenances copy_in(const Node& call) {
    const Provenances addresses = value(call[0]);
    if (call.builtin->name == "copyinsockaddr") {
      use(addresses, socket_address_sizes(value(call[1])), false, call);
      return unknown();
    }
    if (call.builtin->name == "__format memory") {
      use_pointee(*find_pointee(call[2].name), addresses, value(call[1]), call[3].value, call);
      return unknown();
    }
    const bool is_string = call.type.is_string();
    use(addresses, call.operands.size() > 1 ? value(call[1]) : longest_string(), is_string, call);
    if (call.operands.size() > 2) {
      const Node* destination = &call[2];
      while (destination->op == Op::retype) {
        destination = destination->operands[0];
      }
      assign(*destination, copies_of(addresses));
    }
    return is_string ? unknown() : copies_of(addresses);
  }

  // As much as format_call() shows. Of a list whose length the back end cannot work out, it reads
  // the longest that could be shown.
  void use_pointee(const Pointee& pointee, const Provenances& addresses, const Provenances& counts,
                   Word shown_bytes, const Node& call) {
    using enum Pointee::Shape;
    switch (pointee.shape) {
      case string:
        use(addresses, longest_string(), true, call);
        break;
      case strings:
        for (Word i = 0; i <= most_shown_strings; ++i) {
          use(pointers_at(addresses, i * sizeof(Word)),
              constant(i < most_shown_strings ? shown_bytes + 1 : 1), true, call);
        }
        break;
      case bytes:
        use_items(addresses, counts, 1, shown_bytes, call);
        break;
      case vectors:
        use_vectors(addresses, counts, shown_bytes, call);
        break;
      case messages:
        for (Word i = 0; i < (pointee.is_array() ? most_shown_messages : 1); ++i) {
          const Provenances message = moved(addresses, i * pointee.size);
          use(message, constant(pointee.size), false, call);
          use(pointers_at(message, offsetof(msghdr, msg_name)), constant(sizeof(sockaddr_un)),
              false, call);
          use_vectors(pointers_at(message, offsetof(msghdr, msg_iov)),
                      pointers_at(message, offsetof(msghdr, msg_iovlen)), shown_bytes, call);
        }
        break;
      case logged_text:
        break;
      default:
        if (pointee.count == Pointee::Count::behind_next_argument) {
          use(counts, constant(sizeof(socklen_t)), false, call);
        }
        if (pointee.shape == items && pointee.is_array()) {
          use_items(addresses, counts, pointee.size, most_shown_items, call);
        } else if (pointee.count == Pointee::Count::next_argument) {
          use_items(addresses, counts, 1, pointee.size, call);
        } else {
          use(addresses, constant(pointee.size), false, call);
        }
    }
  }

  void use_vectors(const Provenances& addresses, const Provenances& counts, Word shown_bytes,
                   const Node& call) {
    use_items(addresses, counts, sizeof(iovec), most_shown_vectors, call);
    for (std::size_t at = 0; at < most_shown_vectors * sizeof(iovec); at += sizeof(iovec)) {
      use_items(pointers_at(addresses, at), pointers_at(addresses, at + offsetof(iovec, iov_len)),
                1, shown_bytes, call);
    }
  }

  void use_items(Provenances addresses, Provenances counts, Word size, Word most,
                 const Node& call) {
    use(std::move(addresses), std::move(counts), false, call);
    flow_.uses.back().unit = static_cast<std::uint16_t>(size);
    flow_.uses.back().most = static_cast<std::uint16_t>(size * most);
  }

  Provenances longest_string() const { return constant(program_.options.copied_string_size()); }

  void use(Provenances addresses, Provenances sizes, bool is_string, const Node& node) {
    flow_.uses.push_back(
        {std::move(addresses), std::move(sizes), is_string, node.op == Op::call, node.location});
  }

  const tree::Script& script_;
  const Program& program_;
  AddressFlow flow_;
  bool is_conditional_ = false;
};

}  // namespace

Provenance Provenance::loaded() const {
  if (kind == Kind::unknown || value.loads.size() == most_loads) {
    return {};
  }
  Provenance result = {Kind::number, value};
  result.value.loads.push_back(0);
  return result;
}

Provenance Provenance::moved(Word distance) const {
  Provenance result = *this;
  if (kind != Kind::unknown) {
    Word& last = result.value.loads.empty() ? result.value.offset : result.value.loads.back();
    last =
        static_cast<Word>(static_cast<std::uint64_t>(last) + static_cast<std::uint64_t>(distance));
  }
  return result;
}

void add_alternatives(Provenances& to, const Provenances& more) {
  for (const Provenance& value : more) {
    if (std::ranges::count(to, value) == 0) {
      to.push_back(value);
    }
  }
  if (to.size() > most_alternatives) {
    to = unknown();
  }
}

AddressFlow follow_addresses(const tree::Script& script, const tree::Clause& clause,
                             const Program& program, std::map<std::size_t, Provenances> locals) {
  Follower follower(script, program, std::move(locals));
  if (clause.predicate != nullptr) {
    follower.value(*clause.predicate);
  }
  follower.value(*clause.body);
  return follower.take();
}

}  // namespace dtq
