// Loads and stores: variables, associative arrays, members and guest memory.
#include <algorithm>

#include "compiler/emit/clause_emitter.h"

namespace dtq {

using tree::Op;
using tree::Scope;

namespace {

bool is_float(Type type) {
  return type.is_real() && type->size == sizeof(float);
}

}  // namespace

ClauseEmitter::Place ClauseEmitter::place(const Node& node) {
  switch (node.op) {
    case Op::variable:
      return variable(node);
    case Op::element:
      return element(node);
    case Op::dereference:
      return {.guest = value(node[0])};
    case Op::member: {
      Place part = moved(place(node[0]), b_.word(node.member->offset));
      part.bit_field = node.member->bit_width > 0 ? node.member : nullptr;
      return part;
    }
    case Op::subscript: {
      const Place array = place(node[0]);
      Value* index = value(node[1]);
      fault_if(b_.CreateICmpUGE(index, b_.word(node[0].type->count)), FaultKind::bad_index, index,
               node);
      return moved(array, b_.CreateMul(index, b_.word(node.type->size)));
    }
    case Op::sequence:
      discard(node[0]);
      return place(node[1]);
    case Op::conditional:
      return {
          .host = choose(
              value(node[0]), [&] { return copy_of(node[1]); }, [&] { return copy_of(node[2]); })};
    case Op::assign:
      return {.host = assign_composite(node)};
    default:
      return {.host = compose(node)};
  }
}

llvm::Value* ClauseEmitter::thread_slot() {
  return b_.load_integer(b_.at(firing_.row, offsetof(Row, thread.slot)), sizeof(std::uint32_t),
                         false);
}

llvm::Value* ClauseEmitter::thread_block() {
  return b_.at(
      frame_pointer(offsetof(Frame, threads)),
      b_.CreateMul(thread_slot(), b_.word(plan_.program.thread_area.words * sizeof(Word))));
}

ClauseEmitter::Place ClauseEmitter::variable(const Node& node) {
  if (script_.variables[node.index].is_in_register()) {
    Value*& home = registers_[node.index];
    home = home != nullptr ? home : b_.stack_word();
    return {.host = home, .is_word = true};
  }
  Place area;
  switch (script_.variables[node.index].scope) {
    case Scope::global:
      area = {frame_pointer(offsetof(Frame, globals)), b_.word(guest::globals)};
      break;
    case Scope::thread:
      area = {thread_block(),
              b_.CreateOr(b_.CreateShl(thread_slot(), guest::offset_bits), guest::thread)};
      break;
    case Scope::local:
      area = {frame_pointer(offsetof(Frame, locals)), b_.word(guest::locals)};
      break;
  }
  Place result = moved(area, b_.word(plan_.homes[node.index] * sizeof(Word)));
  result.is_word = !node.type.is_composite();
  return result;
}

ClauseEmitter::Place ClauseEmitter::element(const Node& node) {
  std::vector<Value*> key = values(node.operands);
  if (script_.variables[node.index].scope == Scope::thread) {
    key.insert(key.begin(),
               b_.load_word(b_.word_at(thread_block(), *plan_.program.thread_serial_word)));
  }
  return {.element = &node,
          .key = spill(key, node),
          .offset = b_.word(0),
          .is_word = !node.type.is_composite()};
}

ClauseEmitter::Place ClauseEmitter::moved(Place from, Value* bytes) {
  from.host = from.host != nullptr ? b_.at(from.host, bytes) : nullptr;
  from.guest = from.guest != nullptr ? b_.CreateAdd(from.guest, bytes) : nullptr;
  from.offset = from.offset != nullptr ? b_.CreateAdd(from.offset, bytes) : nullptr;
  return from;
}

llvm::Value* ClauseEmitter::table(const Node& element) {
  return b_.load_pointer(
      b_.word_at(frame_pointer(offsetof(Frame, arrays)), plan_.homes[element.index]));
}

Services::TableAccess ClauseEmitter::access(const Node& element) const {
  return services_.table_access(plan_.program.arrays[plan_.homes[element.index]].key_words);
}

llvm::Value* ClauseEmitter::readable(const Place& from, std::size_t size, const Node& user) {
  if (from.host != nullptr) {
    return from.host;
  }
  if (from.element != nullptr) {
    return b_.at(b_.call(access(*from.element).find, table(*from.element), from.key), from.offset);
  }
  Value* copy = temporary(size, user);
  checked(b_.call(services_.read_memory, firing_.frame, from.guest, copy, b_.word(size)), user);
  return copy;
}

void ClauseEmitter::write(const Place& to, Value* bytes, std::size_t size, const Node& user) {
  const auto copy_to = [&](Value* host) { b_.CreateMemCpy(host, {}, bytes, {}, size); };
  if (to.host != nullptr) {
    copy_to(to.host);
  } else if (to.element != nullptr) {
    Value* slot = b_.call(access(*to.element).insert, table(*to.element), to.key);
    unless_dropped(b_.CreateIsNull(slot), user, [&] { copy_to(b_.at(slot, to.offset)); });
  } else {
    checked(b_.call(services_.write_memory, firing_.frame, to.guest, bytes, b_.word(size)), user);
  }
}

llvm::Value* ClauseEmitter::load(const Place& from, const Node& user) {
  const Type type = user.type;
  if (from.is_word) {
    return b_.load_word(readable(from, sizeof(Word), user));
  }
  if (type.is_string() && from.host == nullptr && from.element == nullptr) {
    // Only the bytes up to the NUL need be readable.
    fault_if(b_.CreateIsNull(from.guest), FaultKind::bad_address, from.guest, user);
    return checked(b_.call(services_.string_at, firing_.frame, from.guest), user);
  }
  Value* bytes = readable(from, type->size, user);
  if (type.is_string()) {
    return b_.call(services_.intern_text, firing_.frame, bytes, b_.word(type->size));
  }
  if (is_float(type)) {
    return b_.bits(b_.CreateFPExt(b_.CreateAlignedLoad(b_.getFloatTy(), bytes, llvm::Align(1)),
                                  b_.getDoubleTy()));
  }
  Value* unit = b_.load_integer(bytes, type->size, type->is_signed);
  if (from.bit_field == nullptr) {
    return unit;
  }
  return b_.extend(b_.CreateLShr(unit, from.bit_field->bit_offset), from.bit_field->bit_width,
                   type->is_signed);
}

void ClauseEmitter::store(const Place& to, Value* value, const Node& user) {
  const Type type = user.type;
  if (to.is_word) {
    store_word(to, type.is_integer() ? b_.extend(value, type->size * 8, type->is_signed) : value,
               user);
    return;
  }
  Value* bytes = temporary(type->size, user);
  if (type.is_string() || type.is(TypeKind::array)) {
    checked(b_.call(services_.copy_string, firing_.frame, value, bytes, b_.word(type->size)), user);
  } else if (is_float(type)) {
    b_.CreateStore(b_.CreateFPTrunc(b_.real(value), b_.getFloatTy()), bytes);
  } else {
    if (const Member* field = to.bit_field) {
      const std::uint64_t mask = (~std::uint64_t{0} >> (64 - field->bit_width))
                                 << field->bit_offset;
      Value* unit = b_.load_integer(readable(to, type->size, user), type->size, false);
      value = b_.CreateOr(b_.CreateAnd(unit, ~mask),
                          b_.CreateAnd(b_.CreateShl(value, field->bit_offset), mask));
    }
    b_.CreateStore(b_.CreateTrunc(value, b_.getIntNTy(type->size * 8)), bytes);
  }
  write(to, bytes, type->size, user);
}

void ClauseEmitter::store_word(const Place& to, Value* value, const Node& user) {
  if (to.element == nullptr) {
    b_.CreateStore(value, to.host);
    return;
  }
  Value* is_stored = b_.call(access(*to.element).assign, table(*to.element), to.key, value);
  unless_dropped(b_.CreateIsNull(is_stored), user, [] {});
}

llvm::Value* ClauseEmitter::copy_of(const Node& node) {
  Value* copy = temporary(node.type->size, node);
  write({.host = copy}, readable(place(node), node.type->size, node), node.type->size, node);
  return copy;
}

llvm::Value* ClauseEmitter::compose(const Node& node) {
  Value* record = temporary(node.type->size, node);
  b_.CreateMemSet(record, b_.getInt8(0), node.type->size, llvm::Align(sizeof(Word)));
  for (const Node* part : node.operands) {
    const Member& member = *part->member;
    const Place to = {.host = b_.at(record, member.offset),
                      .bit_field = member.bit_width > 0 ? &member : nullptr};
    if (const Node& given = (*part)[0]; given.type.is_composite()) {
      write(to, copy_of(given), member.type->size, *part);
    } else {
      store(to, value(given), *part);
    }
  }
  return record;
}

llvm::Value* ClauseEmitter::assign_composite(const Node& node) {
  Value* copy = copy_of(node[1]);
  const Place to = place(node[0]);
  if (node[0].op == Op::element && node[1].op == Op::compose && node[1].operands.empty()) {
    b_.call(services_.erase, table(node[0]), to.key);
  } else {
    write(to, copy, node.type->size, node);
  }
  return copy;
}

llvm::Value* ClauseEmitter::update(const Node& node) {
  const Place target = place(node[0]);
  Value* before = load(target, node);
  Value* amount = value(node[1]);
  Value* after = node[1].type.is_real() ? update_by_real(node, before, amount)
                                        : arithmetic(node, before, amount);
  store(target, after, node);
  if (node.type.is_real()) {
    return node.value != 0 ? before : after;
  }
  const std::size_t bits =
      target.bit_field != nullptr ? target.bit_field->bit_width : node.type->size * 8;
  return node.value != 0 ? before : b_.extend(after, bits, node.type->is_signed);
}

}  // namespace dtq
