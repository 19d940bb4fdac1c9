#pragma once

#include <functional>
#include <memory>

#include "runtime/base/word.h"

namespace dtq {

struct OpenFile;

struct Descriptor {
  std::shared_ptr<OpenFile> file;
  bool closes_on_exec = false;
  // A thread is in close(), so the number may already be another's to take.
  bool is_closing = false;
};

// One process's descriptors. A copy shares all that neither has changed since, so a fork costs the
// same however many there are.
class DescriptorTable {
 public:
  // Null if the number is free or unknown. The pointer lasts until the table is changed.
  const Descriptor* find(Word number) const;
  // A descriptor without a file frees the number.
  void set(Word number, const Descriptor& descriptor);
  void erase(Word number) { set(number, {}); }
  void erase_between(Word first, Word last);
  void set_close_on_exec(Word first, Word last, bool closes);
  void execute();

 private:
  struct Node;
  using Link = std::shared_ptr<const Node>;
  // Gives what is to stand in place of a tree that lies wholly within a range.
  using Change = std::function<Link(const Link&)>;

  static Link changed(const Link& tree, Word start, Word size, Word first, Word last,
                      const Change& change);
  void change(Word first, Word last, const Change& change);

  Link root_;
  // The numbers below this have a place in the tree.
  Word size_ = 1;
};

}  // namespace dtq
