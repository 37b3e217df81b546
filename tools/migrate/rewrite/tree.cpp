#include "migrate/rewrite/tree.hpp"

#include "common/files.hpp"
#include "common/process.hpp"

#include <utility>

namespace falx::migrate {
namespace {

bool is_cuda_file(const fs::path &file) { return file.extension() == ".cu" || file.extension() == ".cuh"; }

std::set<fs::path> list_files(const fs::path &root, const fs::path &build, const knowledge &known) {
  std::set<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(root); entry != end(entry); ++entry) {
    if (entry->path().filename() == ".git" || entry->path() == build)
      entry.disable_recursion_pending();
    else if (entry->is_symlink() || entry->is_regular_file())
      files.insert(entry->path());
  }
  for (const auto &[file, unused] : known.files)
    if (is_within(root, file))
      files.insert(file);
  return files;
}

/// Neither follows a link out of the output, nor writes through one.
fs::path make_room(const fs::path &out, const fs::path &name) {
  const fs::path file = out / name;
  if (!is_within(out, fs::weakly_canonical(file.parent_path())))
    throw std::runtime_error("a link leads from " + file.parent_path().string() +
                             " out of the output; remove it");
  fs::create_directories(file.parent_path());
  fs::remove(file);
  return file;
}

} // namespace

tree::tree(fs::path root, const fs::path &build, const knowledge &known) : root_(std::move(root)) {
  const std::set<fs::path> files = list_files(root_, build, known);
  for (const fs::path &file : files)
    taken_.insert(names_[file] = file.lexically_relative(root_));
  taken_.insert("CMakeLists.txt");
  support_header_ = claim("cuda_support.hpp", "_sycl");

  for (auto &[file, name] : names_) {
    fs::path wanted = name;
    if (is_cuda_file(file) && known.files.contains(file))
      wanted.replace_extension(file.extension() == ".cu" ? ".cpp" : ".hpp");
    else if (is_cuda_file(file))
      notices_.push_back(name.string() + " is copied as it is, because no source that was given includes it");
    if (wanted == name && name != "CMakeLists.txt")
      continue;
    const fs::path old = std::exchange(name, claim(wanted, "_cuda"));
    if (name != wanted)
      notices_.push_back(old.string() + " becomes " + name.string() + ", because " + wanted.string() +
                         " is taken");
  }
}

fs::path tree::claim(const fs::path &wanted, const std::string &suffix) {
  fs::path name = wanted;
  while (!taken_.insert(name).second)
    name.replace_filename(name.stem().string() + suffix + name.extension().string());
  return name;
}

void tree::copy_link(const fs::path &link, const fs::path &to) const {
  const fs::path target = fs::weakly_canonical(link.parent_path() / fs::read_symlink(link));
  const fs::path inside = holds(target) ? root_ / new_name(target) : target;
  fs::create_symlink(is_within(root_, target) ? inside.lexically_relative(link.parent_path()) : target, to);
}

void tree::write(const fs::path &out, const output_files &changed) const {
  for (const auto &[file, name] : names_) {
    if (fs::is_symlink(file))
      copy_link(file, make_room(out, name));
    else if (!changed.contains(name))
      fs::copy_file(file, make_room(out, name));
  }
  for (const auto &[name, text] : changed)
    tools::write_file(make_room(out, name), text);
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
    tools::run({"diff", "-u", "--label",
                is_new ? "/dev/null" : "a" / original->second.lexically_relative(root_), "--label",
                "b" / name, is_new ? "/dev/null" : original->second, folder.path() / "new"});
  }
}

void check_output_root(const fs::path &in, const fs::path &out, bool force) {
  if (is_within(in, out) || is_within(out, in))
    throw std::runtime_error("the output root " + out.string() + " overlaps the input root " + in.string() +
                             ", which is never written; give a folder beside it");
  if (fs::exists(out) && !fs::is_directory(out))
    throw std::runtime_error("the output root " + out.string() + " is a file; give a folder");
  if (!force && fs::exists(out) && !fs::is_empty(out))
    throw std::runtime_error("the output root " + out.string() + " is not empty; give another, or --force");
}

} // namespace falx::migrate
