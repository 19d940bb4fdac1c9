#include "runtime/engine/machine_crew.h"

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/base/threads/job_count.h"

namespace dtq {
namespace {

// With more than this from one part, adding up would cost as much as handling the rows.
constexpr std::size_t most_keys = 2048;
constexpr std::size_t most_cells = 8192;
constexpr std::size_t most_string_bytes = std::size_t{32} << 20;

// One aggregation's result from one part, apart from any machine.
class Harvest {
 public:
  Harvest(const Aggregation& from, const StringPool& strings) : spec_(&from.spec()) {
    const Table& table = from.table();
    for (std::size_t i = 0; i < table.size(); ++i) {
      Entry& entry = entries_.emplace_back(copy_of(table.key(i)), copy_of(table.value(i)));
      if (const Table* cells =
              spec_->aggregator.has_cells() ? from.cells(table.value(i)) : nullptr) {
        entry.cells = copy_of(cells->words());
        cell_count_ += cells->size();
      }
    }
    for_each_string([&](Word id) { texts_.emplace_back(strings[id]); });
  }

  std::size_t cell_count() const { return cell_count_; }

  void intern(StringPool& strings) {
    auto text = texts_.begin();
    for_each_string([&](Word& id) { id = strings.intern(*text++); });
  }

  // Adds the keys and cells, with no samples. That is harmless if the rows are then handled again,
  // since they have the same.
  bool make_room(Aggregation& into) const {
    const std::vector<Word> blank(spec_->aggregator.words(), spec_->aggregator.initial_word());
    return std::ranges::all_of(entries_, [&](const Entry& entry) {
      std::vector<Word> cells = entry.cells;
      for (std::size_t count = 1; count < cells.size(); count += 2) {
        cells[count] = 0;
      }
      return into.merge_entry(entry.key, blank, cells);
    });
  }

  void add_to(Aggregation& into) const {
    for (const Entry& entry : entries_) {
      into.merge_entry(entry.key, entry.words, entry.cells);
    }
  }

 private:
  struct Entry {
    std::vector<Word> key;
    std::vector<Word> words;
    // Each is followed by its count.
    std::vector<Word> cells = {};
  };

  static std::vector<Word> copy_of(std::span<const Word> words) {
    return {words.begin(), words.end()};
  }

  template <typename Visit>
  void for_each_string(Visit visit) {
    const auto visit_if = [&](bool is_string, Word& word) {
      if (is_string && word != null_string) {
        visit(word);
      }
    };
    for (Entry& entry : entries_) {
      for (std::size_t i = 0; i < entry.key.size(); ++i) {
        visit_if(spec_->keys[i].is_string() || spec_->keys[i].is_composite(), entry.key[i]);
      }
      for (std::size_t i = 0; i < entry.cells.size(); i += 2) {
        visit_if(spec_->aggregator.counts_strings(), entry.cells[i]);
      }
    }
  }

  const AggregationSpec* spec_;
  std::vector<Entry> entries_;
  std::size_t cell_count_ = 0;
  // In the order in which their ids are visited.
  std::vector<std::string> texts_;
};

// Adds all or nothing.
bool hand_over(std::vector<Harvest>& harvests, Machine& chief) {
  for (std::size_t i = 0; i < harvests.size(); ++i) {
    harvests[i].intern(chief.strings());
    if (!harvests[i].make_room(chief.aggregation(i))) {
      return false;
    }
  }
  for (std::size_t i = 0; i < harvests.size(); ++i) {
    harvests[i].add_to(chief.aggregation(i));
  }
  return true;
}

}  // namespace

// It prints nothing, and what it would have told is told when the chief handles the same rows.
struct MachineCrew::Hand {
  Hand(const Program& program, const Catalogue& catalogue)
      : aggregation_count(program.aggregations.size()),
        machine(program, catalogue, strings, output, [](Severity, std::string_view) {}),
        batch(program.plan) {}

  // False if the part has no result.
  bool handle(Part& part) {
    part.begin(strings);
    const std::size_t string_limit = strings.memory_bytes() + most_string_bytes;
    for (bool has_more = true; has_more;) {
      batch.clear();
      has_more = part.read(batch);
      machine.handle(batch, 0, batch.size());
      if (key_count() > most_keys || strings.memory_bytes() > string_limit) {
        return false;
      }
    }
    return machine.doubts().empty();
  }

  std::size_t key_count() {
    std::size_t count = 0;
    for (std::size_t i = 0; i < aggregation_count; ++i) {
      count += machine.aggregation(i).table().size();
    }
    return count;
  }

  // Leaves it as it was before the part.
  std::vector<Harvest> reap() {
    std::vector<Harvest> harvests;
    for (std::size_t i = 0; i < aggregation_count; ++i) {
      Aggregation& aggregation = machine.aggregation(i);
      harvests.emplace_back(aggregation, strings);
      aggregation.retain(std::vector<bool>(aggregation.table().size()));
    }
    strings.sweep();
    return harvests;
  }

  std::size_t aggregation_count;
  StringPool strings;
  OutputFile output = {FileDescriptor(), "nowhere"};
  Machine machine;
  Batch batch;
};

MachineCrew::MachineCrew(Machine& chief, const Program& program)
    : chief_(chief),
      program_(program),
      options_(chief.options()),
      globals_(chief.frame().globals, chief.frame().globals + program.global_area.words),
      wall_clock_offset_(chief.frame().wall_clock_offset),
      hands_(job_count(program.options.jobs)) {}

MachineCrew::~MachineCrew() {
  if (stop_) {
    stop_();
  }
}

void MachineCrew::enlist(const Catalogue& catalogue, std::function<void()> stop) {
  catalogue_ = &catalogue;
  stop_ = std::move(stop);
}

// Of the globals it reads only integers, which mean the same in any machine.
std::unique_ptr<MachineCrew::Hand> MachineCrew::hire() const {
  auto hand = std::make_unique<Hand>(program_, *catalogue_);
  hand->machine.options() = options_;
  hand->machine.set_wall_clock_offset(wall_clock_offset_);
  std::ranges::copy(globals_, hand->machine.frame().globals);
  return hand;
}

Crew::Handover MachineCrew::handle(Part& part, std::size_t worker) {
  // One that fails or throws is not put back, since it holds some of the part.
  std::unique_ptr<Hand> hand = hands_.at(worker) ? std::move(hands_[worker]) : hire();
  if (!hand->handle(part)) {
    return {};
  }
  std::vector<Harvest> harvests = hand->reap();
  hands_[worker] = std::move(hand);
  const auto is_large = [](const Harvest& harvest) { return harvest.cell_count() > most_cells; };
  if (std::ranges::any_of(harvests, is_large)) {
    return {};
  }
  return [this, harvests = std::move(harvests)]() mutable { return hand_over(harvests, chief_); };
}

}  // namespace dtq
