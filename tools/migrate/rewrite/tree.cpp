#include "migrate/rewrite/tree.hpp"

#include "common/files.hpp"
#include "common/process.hpp"

#include <utility>

namespace falx::migrate {
namespace {

bool is_cuda_file(const fs::path &file) { return file.extension() == ".cu" || file.extension() == ".cuh"; }

bool is_generated(const input_folders &folders, const fs::path &path) {
  return !folders.copy.empty() && is_within(folders.copy, path);
}

fs::path top_folder(const input_folders &folders, const knowledge &known, const std::vector<unit> &units) {
  fs::path top = folders.root;
  for (const auto &[file, facts] : known.files)
    if (!folders.copy.empty() && !is_generated(folders, file) &&
        (facts.uses_cuda() || std::ranges::count(units, file, &unit::file) != 0))
      while (!is_within(top, file))
        top = top.parent_path();
  return top;
}

std::set<fs::path> list_files(const input_folders &folders) {
  std::set<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folders.root); entry != end(entry); ++entry) {
    if (entry->path().filename() == ".git" || entry->path() == folders.build)
      entry.disable_recursion_pending();
    else if (entry->is_symlink() || entry->is_regular_file())
      files.insert(entry->path());
  }
  return files;
}

fs::path target_of(const fs::path &link) {
  return fs::weakly_canonical(link.parent_path() / fs::read_symlink(link));
}

fs::path with_its_folder(const fs::path &file) {
  fs::create_directories(file.parent_path());
  return file;
}

} // namespace

tree::tree(input_folders folders, const knowledge &known, const std::vector<unit> &units)
    : folders_(std::move(folders)), top_(top_folder(folders_, known, units)) {
  std::set<fs::path> files = list_files(folders_);
  for (const auto &[file, unused] : known.files)
    if (is_within(top_, file) || is_generated(folders_, file))
      files.insert(file);
  for (const fs::path &file : files) {
    taken_.insert(names_[file] = old_name(file));
    if (fs::is_symlink(file))
      linked_.insert(target_of(file));
  }
  taken_.insert("CMakeLists.txt");
  support_header_ = claim("cuda_support.hpp", "_sycl");
  support_source_ = claim("cuda_support.cpp", "_sycl");
  report_ = claim("migration_report.txt", "_sycl");

  for (auto &[file, name] : names_) {
    fs::path wanted = name;
    // A link of the same name as its file follows that, and any other keeps its own.
    const fs::path real = fs::is_symlink(file) ? target_of(file) : file;
    if (is_cuda_file(file) && known.files.contains(real) && real.filename() == file.filename())
      wanted.replace_extension(file.extension() == ".cu" ? ".cpp" : ".hpp");
    else if (is_cuda_file(file) && !known.files.contains(real))
      notices_.push_back({name, "it is copied as it is, because no source of the build includes it", true});
    if (wanted == name && name != "CMakeLists.txt")
      continue;
    const fs::path old = std::exchange(name, claim(wanted, "_cuda"));
    if (name != wanted)
      notices_.push_back({old.string() + " becomes " + name.string(), "the usual name is taken", true});
  }
}

fs::path tree::old_name(const fs::path &file) const {
  const fs::path path = is_generated(folders_, file) ? root() / file.lexically_relative(folders_.copy) : file;
  return path.lexically_normal().lexically_relative(top_);
}

std::optional<fs::path> tree::name_in_output(const fs::path &path) const {
  if (holds(path))
    return new_name(path);
  const auto next = names_.lower_bound(path);
  const bool has_files = next != names_.end() && is_within(path, next->first) && is_within(top_, path);
  if (has_files || is_within(root(), path) || is_generated(folders_, path))
    return old_name(path);
  return std::nullopt;
}

fs::path tree::claim(const fs::path &wanted, const std::string &suffix) {
  fs::path name = wanted;
  while (!taken_.insert(name).second)
    name.replace_filename(name.stem().string() + suffix + name.extension().string());
  return name;
}

void tree::copy_link(const fs::path &link, const fs::path &to) const {
  const fs::path target = target_of(link);
  const std::optional<fs::path> inside = name_in_output(target);
  fs::create_symlink(inside ? (top_ / *inside).lexically_relative(link.parent_path()) : target, to);
}

void tree::write(const fs::path &out, const output_files &changed) const {
  for (const auto &[file, name] : names_) {
    if (fs::is_symlink(file))
      copy_link(file, with_its_folder(out / name));
    else if (!changed.contains(name))
      fs::copy_file(file, with_its_folder(out / name));
  }
  for (const auto &[name, text] : changed)
    tools::write_file(with_its_folder(out / name), text);
}

void tree::print_diff(const output_files &changed) const {
  std::map<fs::path, fs::path> originals;
  for (const auto &[file, name] : names_)
    originals[name] = file;
  const tools::scratch_path folder = tools::temporary_folder();
  for (const auto &[name, text] : changed) {
    const auto original = originals.find(name);
    const bool is_new = original == originals.end();
    tools::write_file(folder.path() / "new", text);
    tools::run({"diff", "-u", "--label", is_new ? "/dev/null" : "a" / old_name(original->second), "--label",
                "b" / name, is_new ? "/dev/null" : original->second, folder.path() / "new"});
  }
}

} // namespace falx::migrate
