// Copies a perf.data file, from standard input to standard output, without what describes the
// machine that recorded it: the host name, the command line, the hardware, all mappings, and the
// names of other processes, which perf copies from tracefs. perf can still read the result.
#include <array>
#include <cstdint>
#include <iostream>
#include <iterator>
#include <map>
#include <set>
#include <string>

namespace {

constexpr std::size_t data_section_at = 40;
constexpr std::size_t feature_bits_at = 72;
constexpr int tracing_data = 1;

struct Section {
  std::uint64_t offset;
  std::uint64_t size;
};

template <typename Value>
Value load(const std::string& bytes, std::size_t at) {
  Value value = {};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof(value), at);
  return value;
}

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::string without_mappings(const std::string& records) {
  const std::set<std::uint32_t> mappings = {1, 10, 17, 18};  // MMAP, MMAP2, KSYMBOL, BPF_EVENT
  std::string kept;
  for (std::size_t at = 0; at < records.size(); at += load<std::uint16_t>(records, at + 6)) {
    if (!mappings.contains(load<std::uint32_t>(records, at))) {
      kept += records.substr(at, load<std::uint16_t>(records, at + 6));
    }
  }
  return kept;
}

// Empties the three lists after the formats: symbols, printk formats and process names.
std::string only_formats(const std::string& content) {
  const std::size_t end = content.find('\n', content.rfind("\nprint fmt: ") + 1) + 1;
  return content.substr(0, end) + std::string(16, '\0');
}

std::map<int, std::string> kept_features(const std::string& file, std::size_t table_at) {
  const std::set<int> wanted = {tracing_data, 6, 12, 23, 29};  // architecture, event names, clock
  std::map<int, std::string> kept;
  for (int feature = 0; feature < 64; ++feature) {
    if ((load<std::uint64_t>(file, feature_bits_at) >> feature & 1) == 0) {
      continue;
    }
    const auto section = load<Section>(file, table_at);
    table_at += sizeof(Section);
    if (wanted.contains(feature)) {
      const std::string content = file.substr(section.offset, section.size);
      kept[feature] = feature == tracing_data ? only_formats(content) : content;
    }
  }
  return kept;
}

}  // namespace

int main() {
  const std::string file(std::istreambuf_iterator<char>(std::cin), {});
  const auto data = load<Section>(file, data_section_at);
  const std::string records = without_mappings(file.substr(data.offset, data.size));
  const std::map<int, std::string> features = kept_features(file, data.offset + data.size);

  std::string result = file.substr(0, data.offset) + records;
  const std::size_t contents_at = result.size() + (features.size() * sizeof(Section));
  std::array<std::uint64_t, 4> bits = {};
  std::string contents;
  for (const auto& [feature, content] : features) {
    bits[0] |= std::uint64_t{1} << feature;
    result += bytes_of(Section{contents_at + contents.size(), content.size()});
    contents += content;
  }
  result.replace(data_section_at, sizeof(Section), bytes_of(Section{data.offset, records.size()}));
  result.replace(feature_bits_at, sizeof(bits), bytes_of(bits));
  std::cout << result << contents;
}
